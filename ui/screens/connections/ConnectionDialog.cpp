#include "ui/screens/connections/ConnectionDialog.h"

#include "core/client/Api.h"
#include "core/client/feeds/ReportLog.h"
#include "ui/screens/connections/Background.h"
#include "ui/screens/connections/ConnectionForm.h"
#include "ui/screens/connections/Hurdles.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"

#include <QScreen>
#include <QScrollArea>

namespace redrive::ui {

ConnectionDialog::ConnectionDialog(client::SavedConnections saved, client::Keychain& keychain,
                                   const client::Connection& connection, QWidget* parent)
    : Dialog(connection.name.isEmpty() ? tr("Connect to a server") : tr("Edit connection"), tr("Save and connect"),
             parent, 920),
      m_saved(std::move(saved)), m_keychain(keychain), m_savedName(connection.name), m_form(new ConnectionForm),
      m_install(button(tr("Install the report…"), ButtonLook::Plain, "install")), m_notice(new Banner),
      m_findings(column({}, 6, {0, 0, 8, 0})) {
    QPushButton* testButton = button(tr("Test"), ButtonLook::Plain, "test");
    QPushButton* saveButton = button(tr("Save without connecting"), ButtonLook::Link, "save");
    QPushButton* removeButton = button(tr("Remove…"), ButtonLook::Link, "remove");
    m_tools = framed(row({testButton, m_install, Stretch(), removeButton, saveButton}, 12));
    QScrollArea* findings = scrolled(m_findings);
    findings->setFixedHeight(200);
    m_findingsArea = card(column({findings}));
    body()->addLayout(column({m_form, rule(), m_tools, m_notice, m_findingsArea}, 10));
    removeButton->setVisible(!m_savedName.isEmpty());
    forgetFindings();

    const std::optional<client::Secrets> kept = m_savedName.isEmpty() ? std::nullopt : keychain.find(connection);
    m_form->fill(connection, kept.value_or(client::Secrets()));
    m_form->setKeepsPasswords(kept || m_savedName.isEmpty());
    m_form->setFocus();
    connect(m_form, &ConnectionForm::edited, this, &ConnectionDialog::forgetFindings);
    connect(testButton, &QPushButton::clicked, this, [this] { test(Then::Show); });
    connect(saveButton, &QPushButton::clicked, this, [this] { saveAndClose(false); });
    connect(this, &Dialog::confirmed, this, [this] { m_problemShown ? saveAndClose(true) : test(Then::Connect); });
    connect(removeButton, &QPushButton::clicked, this, [this] {
        askFirst(this, tr("Remove %1?").arg(m_savedName),
                 tr("Its settings and passwords are forgotten. Its journal is kept."), tr("Remove"),
                 [this] { remove(); });
    });
    connect(m_install, &QPushButton::clicked, this, [this] {
        askFirst(
            this, tr("Install the report?"),
            tr("This adds the table report \"%1\" to Fineract. It only reads. Users of the head office who may run "
               "it will see each command with its payload, key and error.")
                .arg(client::ReportName),
            tr("Install"), [this] { installReport(); });
    });
}

void ConnectionDialog::resizeEvent(QResizeEvent* event) {
    Dialog::resizeEvent(event);
    // The findings make it taller, which must not push its buttons off the screen.
    const QRect room = screen()->availableGeometry();
    if (const int over = geometry().bottom() - room.bottom(); isVisible() && over > 0)
        move(x(), std::max(room.top(), y() - over));
}

void ConnectionDialog::setWorking(bool working) {
    setBusy(working);
    m_form->setDisabled(working);
    m_tools->setDisabled(working);
    if (working)
        setError({});
}

void ConnectionDialog::test(Then then) {
    const auto values = m_form->values();
    if (const Result<> sound = client::check(values.first); !sound)
        return setError(sound.error().message);
    if (values.second.password.isEmpty())
        return setError(tr("Type the password, or the token."));
    setWorking(true);
    inBackground(
        this, [values] { return client::checkUp(values.first, values.second, systemNow()); },
        [this, then](const Result<client::Checkup>& checkup) { finishTest(checkup, then); });
}

void ConnectionDialog::finishTest(const Result<client::Checkup>& checkup, Then then) {
    setWorking(false);
    if (checkup)
        return then == Then::Connect && !checkup->hasProblem() ? saveAndClose(true) : showFindings(*checkup);
    forgetFindings();
    setError(checkup.error().message);
    const auto [connection, secrets] = m_form->values();
    offerWayPast(checkup.error(), connection, secrets, this,
                 [this, then](const client::Connection& mended, const client::Secrets& completed) {
                     m_form->fill(mended, completed);
                     test(then);
                 });
}

void ConnectionDialog::showFindings(const client::Checkup& checkup) {
    const std::array<std::pair<QString, desk::Tone>, 3> levels{
        {{tr("Good"), desk::Tone::Good}, {tr("Limited"), desk::Tone::Warning}, {tr("Problem"), desk::Tone::Bad}}};
    clearLayout(m_findings);
    for (const client::Finding& finding : checkup.findings) {
        const auto& [word, tone] = levels.at(size_t(finding.level));
        QFrame* heading = framed(
            column({row({{new Label(finding.topic, Label::Look::Strong), 1}, new Pill(word, tone)}), Stretch()}, 0));
        heading->setFixedWidth(210);
        Label* text = paragraph(finding.text);
        text->setObjectName("finding:" + finding.topic);
        m_findings->addLayout(row({heading, {text, 1}}, 12));
    }
    m_findings->addStretch();
    m_findingsArea->show();
    m_install->setVisible(checkup.server.account.feed == client::FeedKind::Audits);
    setWhyNot(m_install,
              checkup.canInstallReport ? QString() : tr("It takes a user of the head office with CREATE_REPORT."));
    m_problemShown = checkup.hasProblem();
    setDeed(m_problemShown ? tr("Connect anyway") : tr("Save and connect"));
}

void ConnectionDialog::forgetFindings() {
    m_findingsArea->hide();
    m_install->hide();
    m_notice->hide();
    m_problemShown = false;
    setDeed(tr("Save and connect"));
}

void ConnectionDialog::installReport() {
    setWorking(true);
    const auto install = [values = m_form->values()] {
        return client::Api::make(values.first, values.second).and_then([](const std::unique_ptr<client::Api>& api) {
            return client::installReport(*api);
        });
    };
    inBackground(this, install, [this](const Result<client::Installation>& installed) {
        setWorking(false);
        if (!installed)
            return setError(installed.error().message);
        m_notice->say({.tone = desk::Tone::Info, .text = describe(*installed)});
        test(Then::Show);
    });
}

void ConnectionDialog::saveAndClose(bool connecting) {
    const auto [connection, secrets] = m_form->values();
    if (const Result<> saved = m_saved.save(connection, m_savedName); !saved)
        return setError(saved.error().message);
    if (!m_savedName.isEmpty())
        m_keychain.forget(m_savedName);
    m_savedName = connection.name;
    const bool keep = m_form->keepsPasswords() && !secrets.password.isEmpty();
    const Result<> kept = keep ? m_keychain.store(connection, secrets) : Result<>();
    emit changed();
    if (!kept && !connecting) {
        m_form->setKeepsPasswords(false);
        return m_notice->say({.tone = desk::Tone::Warning, .lead = tr("Saved"), .text = kept.error().message});
    }
    accept();
    if (connecting)
        emit chosen(connection, secrets, kept ? QString() : kept.error().message);
}

void ConnectionDialog::remove() {
    if (const Result<> removed = m_saved.remove(m_savedName); !removed)
        return setError(removed.error().message);
    m_keychain.forget(m_savedName);
    emit changed();
    accept();
}

} // namespace redrive::ui
