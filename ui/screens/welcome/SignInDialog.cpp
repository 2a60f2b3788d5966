#include "ui/screens/welcome/SignInDialog.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"

namespace redrive::ui {

SignInDialog::SignInDialog(client::Connection known, QWidget* parent)
    : Dialog(tr("Sign in"), tr("Sign in"), parent, 520), m_known(std::move(known)),
      m_address(field(tr("Address"), "address")), m_tenant(field(tr("Tenant"), "tenant")),
      m_user(field(tr("User"), "user")),
      m_password(field(m_known.signIn == client::SignInKind::BearerToken ? tr("Token") : tr("Password"), "password")) {
    m_address->setText(m_known.url.toString());
    m_tenant->setText(m_known.tenant);
    m_user->setText(m_known.user);
    m_password->setEchoMode(QLineEdit::Password);
    QList inputs{m_address, m_tenant, m_user, m_password};
    if (!m_known.sqlUrl.isEmpty()) {
        inputs << (m_sqlPassword = field(tr("Database password"), "sqlPassword"));
        m_sqlPassword->setEchoMode(QLineEdit::Password);
    }
    if (m_known.hasTeam()) {
        inputs << (m_teamPassword = field(tr("Team password"), "teamPassword"));
        m_teamPassword->setEchoMode(QLineEdit::Password);
    }
    auto* mark = new Pill(m_known.label);
    mark->setFill(QColor(m_known.colour));
    addToTitle(mark);
    for (QLineEdit* input : inputs) {
        auto* name = new Label(input->accessibleName());
        name->setFixedWidth(m_sqlPassword || m_teamPassword ? 130 : 80);
        input->setPlaceholderText({});
        body()->addLayout(row({name, {input, 1}}));
    }
    m_address->setPlaceholderText("https://fineract.example.org");
    (m_known.url.isEmpty() ? m_address : m_known.user.isEmpty() ? m_user : m_password)->setFocus();
}

client::Connection SignInDialog::connection() const {
    const QUrl url = client::baseUrlFrom(m_address->text().trimmed());
    const QString tenant = m_tenant->text().trimmed();
    // A label, a database or a trusted key belongs to one server and tenant.
    client::Connection connection = url == m_known.url && tenant == m_known.tenant ? m_known : client::Connection();
    connection.url = url;
    connection.tenant = tenant;
    connection.user = m_user->text().trimmed();
    return connection;
}

client::Secrets SignInDialog::secrets(const client::Secrets& known) const {
    const auto typedOr = [](const QLineEdit* input, const QString& otherwise) {
        return input && !input->text().isEmpty() ? input->text() : otherwise;
    };
    return {.password = m_password->text(),
            .sqlPassword = typedOr(m_sqlPassword, known.sqlPassword),
            .teamPassword = typedOr(m_teamPassword, known.teamPassword)};
}

} // namespace redrive::ui
