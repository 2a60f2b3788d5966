#include "ui/screens/connections/Hurdles.h"

#include "core/client/connections/Certificate.h"
#include "core/client/connections/TwoFactor.h"
#include "core/domain/Text.h"
#include "ui/screens/connections/Background.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialog.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Theme.h"

#include <QCheckBox>
#include <QComboBox>

namespace redrive::ui {

namespace {

void showCertificate(Dialog* dialog, const client::Certificate& certificate, const std::function<void()>& onTrusted) {
    // Too long for one line, and it has no spaces to wrap at.
    constexpr qsizetype HalfFingerprint = 48;
    Label* facts = paragraph(certificate.description().replace(
        certificate.fingerprint, '\n' + QString(certificate.fingerprint).insert(HalfFingerprint, '\n')));
    facts->setObjectName("certificate");
    facts->setFont(codeFont());
    auto* compared = new QCheckBox(Text::tr("This is the server's own certificate"));
    compared->setObjectName("compared");
    dialog->body()->addWidget(card(column({facts})));
    dialog->body()->addWidget(compared);
    const auto follow = [dialog](bool sure) {
        dialog->setDeed(Text::tr("Trust it"), sure ? QString() : Text::tr("Compare the fingerprint first."));
    };
    follow(false);
    QObject::connect(compared, &QCheckBox::toggled, dialog, follow);
    QObject::connect(dialog, &Dialog::confirmed, dialog, [dialog, onTrusted] {
        dialog->accept();
        onTrusted();
    });
}

void askToTrust(const client::Connection& connection, const client::Secrets& secrets, QWidget* parent,
                const OnPast& onPast) {
    auto* dialog = new Dialog(Text::tr("Trust this certificate?"), Text::tr("Trust it"), parent, 520);
    dialog->setObjectName("trust");
    const QString why =
        connection.pinnedKey.isEmpty()
            ? Text::tr("No known authority vouches for %1. That is usual for a stock Fineract.")
            : Text::tr("%1 now shows another certificate than the one that you trusted. It was renewed, "
                       "or someone is posing as the server.");
    dialog->body()->addWidget(paragraph(why.arg(connection.url.authority()) + ' ' +
                                        Text::tr("Compare the fingerprint with its administrator's. Your password has "
                                                 "not been sent.")));
    dialog->setDeed(Text::tr("Trust it"), Text::tr("Reading the certificate…"));
    inBackground(
        dialog, [url = connection.url] { return client::fetchCertificate(url); },
        [=](const Result<client::Certificate>& certificate) {
            if (!certificate)
                return dialog->setError(certificate.error().message);
            client::Connection trusting = connection;
            trusting.pinnedKey = certificate->key;
            showCertificate(dialog, *certificate, [=] { onPast(trusting, secrets); });
        });
    dialog->open();
}

void askForCode(const client::Connection& connection, const client::Secrets& secrets, QWidget* parent,
                const OnPast& onPast) {
    auto* dialog = new Dialog(Text::tr("Two-factor code"), Text::tr("Sign in"), parent, 440);
    dialog->setObjectName("twoFactor");
    Label* progress = paragraph(Text::tr("The server wants a code as well as the password."));
    QComboBox* method = choice(Text::tr("Where to send the code"), "method");
    QPushButton* send = button(Text::tr("Send a code"), ButtonLook::Plain, "send");
    QLineEdit* code = field(Text::tr("Code"), "code");
    send->setEnabled(false);
    dialog->body()->addLayout(column({progress, row({{method, 1}, send}), code}));

    inBackground(
        dialog, [=] { return client::deliveryMethods(connection, secrets); },
        [=](const auto& methods) {
            if (!methods)
                return dialog->setError(methods.error().message);
            for (const client::DeliveryMethod& offered : *methods)
                method->addItem(offered.target, offered.name);
            send->setEnabled(true);
        });
    QObject::connect(send, &QPushButton::clicked, dialog, [=] {
        send->setEnabled(false);
        code->setFocus();
        inBackground(
            dialog,
            [=, name = method->currentData().toString()] { return client::sendCode(connection, secrets, name); },
            [=, target = method->currentText()](const Result<>& sent) {
                send->setEnabled(true);
                dialog->setError(sent ? QString() : sent.error().message);
                if (sent)
                    progress->setText(Text::tr("A code is on its way to %1.").arg(target));
            });
    });
    QObject::connect(dialog, &Dialog::confirmed, dialog, [=] {
        dialog->setBusy(true);
        inBackground(
            dialog, [=, typed = code->text()] { return client::redeemCode(connection, secrets, typed); },
            [=](const Result<QString>& token) {
                dialog->setBusy(false);
                if (!token)
                    return dialog->setError(token.error().message);
                dialog->accept();
                onPast(connection, {secrets.password, *token, secrets.sqlPassword, secrets.teamPassword});
            });
    });
    dialog->open();
}

} // namespace

void offerWayPast(const Error& refusal, const client::Connection& connection, const client::Secrets& secrets,
                  QWidget* parent, const OnPast& onPast) {
    if (refusal.code == ErrorCode::Untrusted && connection.caFile.isEmpty())
        askToTrust(connection, secrets, parent, onPast);
    else if (refusal.code == ErrorCode::SecondFactor)
        askForCode(connection, secrets, parent, onPast);
}

} // namespace redrive::ui
