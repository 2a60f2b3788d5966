#pragma once

#include "core/client/connections/Checkup.h"
#include "core/client/connections/Keychain.h"
#include "core/client/connections/SavedConnections.h"
#include "ui/widgets/Dialog.h"

namespace redrive::ui {

class ConnectionForm;

/// Adds a connection, or changes the saved one of that name.
class ConnectionDialog : public Dialog {
    Q_OBJECT
public:
    ConnectionDialog(client::SavedConnections saved, client::Keychain& keychain, const client::Connection& connection,
                     QWidget* parent);

signals:
    /// The saved connections have changed.
    void changed();
    /// It is saved, and its sign-in works. `remark` says if its passwords could not be kept.
    void chosen(const redrive::client::Connection& connection, const redrive::client::Secrets& secrets,
                const QString& remark);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    enum class Then { Show, Connect };
    void test(Then then);
    void finishTest(const Result<client::Checkup>& checkup, Then then);
    void showFindings(const client::Checkup& checkup);
    void forgetFindings();
    void installReport();
    void saveAndClose(bool connecting);
    void remove();
    void setWorking(bool working);

    client::SavedConnections m_saved;
    client::Keychain& m_keychain;
    QString m_savedName;
    ConnectionForm* m_form;
    QWidget* m_tools;
    QPushButton* m_install;
    Banner* m_notice;
    QBoxLayout* m_findings;
    QWidget* m_findingsArea;
    bool m_problemShown = false;
};

} // namespace redrive::ui
