#include "ui/screens/connections/ConnectionForm.h"

#include "core/client/connections/SavedConnections.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCompleter>
#include <QFileDialog>

namespace redrive::ui {

namespace {

/// The settings that are typed just as they are kept.
constexpr std::array<std::pair<const char*, QString client::Connection::*>, 8> PlainSettings{{
    {"name", &client::Connection::name},
    {"tenant", &client::Connection::tenant},
    {"user", &client::Connection::user},
    {"label", &client::Connection::label},
    {"timeZone", &client::Connection::timeZone},
    {"keyHeader", &client::Connection::keyHeader},
    {"caFile", &client::Connection::caFile},
    {"routesFile", &client::Connection::routesFile},
}};

QLayout* captioned(const QString& caption, Part part) {
    auto* label = new Label(caption);
    label->setFixedWidth(92);
    if (QWidget* first = part.widget ? part.widget : part.layout->itemAt(0)->widget(); !caption.isEmpty())
        first->setAccessibleName(caption);
    part.stretch = 1;
    return row({label, part});
}

QIcon swatch(const QColor& colour) {
    QPixmap square(12, 12);
    square.fill(colour);
    return square;
}

} // namespace

ConnectionForm::ConnectionForm()
    : m_signIn(choice(tr("Sign in with"), "signIn")), m_colour(choice(tr("Colour"), "colour")),
      m_keep(new QCheckBox(tr("Keep passwords in the system keychain"))),
      m_plainHttp(new QCheckBox(tr("Allow plain HTTP beyond this machine"))),
      m_distrust(button(tr("A certificate is trusted. Forget it"), ButtonLook::Link, "distrust")) {
    m_signIn->addItems({tr("Password"), tr("OAuth2 token")});
    m_colour->addItem(tr("No colour"), QString());
    for (const auto& [name, colour] : {std::pair{tr("Red"), "#b42318"},
                                       {tr("Amber"), "#dc8a03"},
                                       {tr("Green"), "#067647"},
                                       {tr("Blue"), "#175cd3"},
                                       {tr("Purple"), "#6938ef"}})
        m_colour->addItem(swatch(QColor(colour)), name, QString(colour));
    m_keep->setObjectName("keep");
    m_keep->setChecked(true);
    QLayout* server = serverSide();
    setLayout(row({{server, 1}, {fineractSide(), 1}}, 28));
    for (const char* secret : {"password", "sqlPassword", "teamPassword"})
        m_inputs[secret]->setEchoMode(QLineEdit::Password);
    m_inputs["team"]->setToolTip(
        tr("The database through which desks share runs, holds, the journal, owners and notes."));
    connect(m_signIn, &QComboBox::activated, this, &ConnectionForm::edited);
    connect(m_distrust, &QPushButton::clicked, this, [this] {
        m_filled.pinnedKey.clear();
        m_distrust->hide();
        emit edited();
    });
    setFocusProxy(m_inputs["address"]);
}

QLayout* ConnectionForm::serverSide() {
    return column({new Label(tr("SERVER"), Label::Look::Section),
                   captioned(tr("Address"), input("address", "https://fineract.example.org:8443")),
                   captioned(tr("Tenant"), input("tenant")), captioned(tr("User"), input("user")),
                   captioned(tr("Password"), row({{input("password"), 1}, m_signIn})), captioned({}, m_keep),
                   captioned(tr("Name"), input("name", tr("The host's, if left empty"))),
                   captioned(tr("Label"), row({{input("label", tr("Such as PRODUCTION")), 1}, m_colour})),
                   captioned(tr("Team"), input("team", tr("Optional: postgresql://user@host/name"))),
                   captioned(tr("Its password"), input("teamPassword")), captioned({}, row({m_distrust, Stretch()})),
                   Stretch()});
}

QLayout* ConnectionForm::fineractSide() {
    QLayout* side =
        column({new Label(tr("OPTIONAL, MOSTLY FOR FINERACT"), Label::Look::Section),
                captioned(tr("Database"), input("sql", "postgresql://reader@host/fineract_default")),
                captioned(tr("Its password"), input("sqlPassword")),
                captioned(tr("Time zone"), input("timeZone", tr("The tenant's, such as Africa/Lagos"))),
                captioned(tr("Days back"), input("window")), captioned(tr("Key header"), input("keyHeader")),
                captioned(tr("Routes file"), fileInput("routesFile", tr("More commands, as CSV"))),
                captioned(tr("Private CA"), fileInput("caFile", tr("Its certificate, as a PEM file"))),
                captioned({}, m_plainHttp), Stretch()});
    m_inputs["sql"]->setToolTip(tr("A read-only connection to the tenant's database shows why commands failed."));
    m_inputs["window"]->setToolTip(tr("How far back the first sync reaches. An open case never ages out."));
    QStringList zones;
    for (const QByteArray& zone : QTimeZone::availableTimeZoneIds())
        zones << QString::fromLatin1(zone);
    auto* completer = new QCompleter(zones, this);
    completer->setFilterMode(Qt::MatchContains);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    m_inputs["timeZone"]->setCompleter(completer);
    return side;
}

QLineEdit* ConnectionForm::input(const QString& name, const QString& example) {
    QLineEdit* made = m_inputs[name] = field(example, name);
    connect(made, &QLineEdit::textEdited, this, &ConnectionForm::edited);
    return made;
}

QLayout* ConnectionForm::fileInput(const QString& name, const QString& example) {
    QLineEdit* path = input(name, example);
    QPushButton* browse = button(tr("Choose…"));
    connect(browse, &QPushButton::clicked, this, [this, path] {
        auto* files = new QFileDialog(this);
        files->setAttribute(Qt::WA_DeleteOnClose);
        files->setFileMode(QFileDialog::ExistingFile);
        connect(files, &QFileDialog::fileSelected, path, &QLineEdit::setText);
        connect(files, &QFileDialog::fileSelected, this, &ConnectionForm::edited);
        files->open();
    });
    return row({{path, 1}, browse});
}

QString ConnectionForm::typed(const QString& name) const {
    return m_inputs[name]->text().trimmed();
}

void ConnectionForm::fill(const client::Connection& connection, const client::Secrets& secrets) {
    m_filled = connection;
    m_twoFactorToken = secrets.twoFactorToken;
    for (const auto& [name, setting] : PlainSettings)
        m_inputs[name]->setText(connection.*setting);
    m_inputs["address"]->setText(connection.url.toString());
    m_inputs["sql"]->setText(connection.sqlUrl.toString());
    m_inputs["team"]->setText(connection.teamUrl.toString());
    m_inputs["teamPassword"]->setText(secrets.teamPassword);
    m_inputs["window"]->setText(QString::number(connection.windowDays));
    m_inputs["password"]->setText(secrets.password);
    m_inputs["sqlPassword"]->setText(secrets.sqlPassword);
    for (QLineEdit* input : std::as_const(m_inputs))
        input->setCursorPosition(0);
    m_signIn->setCurrentIndex(int(connection.signIn));
    if (!connection.colour.isEmpty() && m_colour->findData(connection.colour) < 0)
        m_colour->addItem(swatch(QColor(connection.colour)), connection.colour, connection.colour);
    m_colour->setCurrentIndex(std::max(0, m_colour->findData(connection.colour)));
    m_plainHttp->setChecked(connection.allowPlainHttp);
    m_distrust->setHidden(connection.pinnedKey.isEmpty());
}

std::pair<client::Connection, client::Secrets> ConnectionForm::values() const {
    client::Connection connection{.url = client::baseUrlFrom(typed("address")),
                                  .signIn = client::SignInKind(m_signIn->currentIndex()),
                                  .colour = m_colour->currentData().toString(),
                                  .allowPlainHttp = m_plainHttp->isChecked(),
                                  .sqlUrl = QUrl(typed("sql")),
                                  .teamUrl = QUrl(typed("team")),
                                  .windowDays = typed("window").toInt()};
    for (const auto& [name, setting] : PlainSettings)
        connection.*setting = typed(name);
    if (connection.name.isEmpty())
        connection.name = connection.url.host();
    client::Secrets secrets{.password = m_inputs["password"]->text(),
                            .sqlPassword = m_inputs["sqlPassword"]->text(),
                            .teamPassword = m_inputs["teamPassword"]->text()};
    client::separateDatabasePasswords(connection, secrets);
    if (connection.url == m_filled.url && connection.caFile.isEmpty())
        connection.pinnedKey = m_filled.pinnedKey;
    if (connection.url == m_filled.url && connection.user == m_filled.user)
        secrets.twoFactorToken = m_twoFactorToken;
    return {connection, secrets};
}

bool ConnectionForm::keepsPasswords() const {
    return m_keep->isChecked();
}

void ConnectionForm::setKeepsPasswords(bool keeps) {
    m_keep->setChecked(keeps);
}

} // namespace redrive::ui
