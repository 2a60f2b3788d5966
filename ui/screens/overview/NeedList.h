#pragma once

#include "core/desk/statistics/Overview.h"
#include "ui/screens/Screen.h"

#include <QFrame>

class QPushButton;
class QScrollArea;

namespace redrive::ui {

class Label;

/// "Needs you first": the most pressing groups of cases, each with the way to deal with it.
class NeedList : public QFrame {
    Q_OBJECT
public:
    explicit NeedList(Context context);
    void setNeeds(std::vector<desk::Need> needs);
    void setPlaceholder(const QString& text);
    /// Moves the keyboard to the next or the previous line.
    void step(int by);

private:
    struct Line {
        QWidget* frame;
        Label* title;
        Label* causes;
        Label* amounts;
        Label* age;
        QPushButton* go;
    };

    void follow(const desk::Need& need);

    Context m_context;
    std::vector<desk::Need> m_needs;
    /// Made once and filled anew, so that a refresh never takes the keyboard away.
    std::vector<Line> m_lines;
    Label* m_rest;
    Label* m_empty;
    QScrollArea* m_list = nullptr;
};

} // namespace redrive::ui
