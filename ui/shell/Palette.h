#pragma once

#include "ui/models/ListModel.h"

#include <QDialog>
#include <QPointer>

class QLineEdit;
class QMenuBar;

namespace redrive::ui {

class Table;

/// Finds any action of the menus by its words, and runs it.
class Palette : public QDialog {
    Q_OBJECT
public:
    Palette(const QMenuBar& menus, QWidget* parent);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Entry {
        QPointer<QAction> action;
        QString menu;
        QString text;
    };
    void narrow();
    void runChosen();

    std::vector<Entry> m_all;
    ListModel<Entry>* m_found;
    QLineEdit* m_field;
    Table* m_table;
};

/// Lists the keys of the menus, and so of the screen that shows.
void showKeys(const QMenuBar& menus, QWidget* parent);

} // namespace redrive::ui
