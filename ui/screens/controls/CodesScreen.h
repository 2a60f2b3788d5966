#pragma once

#include "core/desk/Controls.h"
#include "ui/models/ListModel.h"
#include "ui/screens/Screen.h"

class QLineEdit;

namespace redrive::ui {

class Banner;
class Label;
class PendingChanges;
class Query;
class Table;

/// The list of error codes whose failures free their key. Ticks make a draft, which Save sends.
class CodesScreen : public Screen {
    Q_OBJECT
public:
    explicit CodesScreen(Context context);
    /// Ticks these comma-separated codes.
    void open(const QString& codes) override;
    [[nodiscard]] QString unsavedWork() const override;

protected:
    void refresh() override;

private:
    [[nodiscard]] Columns<desk::CodeUse> columns() const;
    [[nodiscard]] QStringList added() const;
    [[nodiscard]] QStringList removed() const;
    [[nodiscard]] QString whyNotChange() const;
    void toggle(int row);
    void addTyped();
    /// Starts from the server's list, and makes the draft's changes on it.
    void rebase();
    void readUses();
    void present();
    void save();

    /// The server's list that the draft started from.
    QStringList m_base;
    QStringList m_draft;
    Query* m_query;
    ListModel<desk::CodeUse>* m_uses;
    Table* m_table;
    PendingChanges* m_pending;
    Banner* m_notice;
    Label* m_error;
    QLineEdit* m_newCode;
    Label* m_length;
    Label* m_changes;
    QLineEdit* m_reason;
    QAction* m_discard;
    QAction* m_save;
    bool m_saving = false;
};

} // namespace redrive::ui
