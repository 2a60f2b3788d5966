#pragma once

#include "core/client/Connection.h"
#include "ui/widgets/Dialog.h"

class QLineEdit;

namespace redrive::ui {

/// Asks where a server is, and who signs in. On `confirmed` its owner tries that, and accepts it or sets an error.
class SignInDialog : public Dialog {
    Q_OBJECT
public:
    SignInDialog(client::Connection known, QWidget* parent);

    [[nodiscard]] client::Connection connection() const;
    /// A database's password that is left empty stays as known.
    [[nodiscard]] client::Secrets secrets(const client::Secrets& known) const;

private:
    client::Connection m_known;
    QLineEdit* m_address;
    QLineEdit* m_tenant;
    QLineEdit* m_user;
    QLineEdit* m_password;
    QLineEdit* m_sqlPassword = nullptr;
    QLineEdit* m_teamPassword = nullptr;
};

} // namespace redrive::ui
