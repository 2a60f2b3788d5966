#include "ui/screens/connections/ConnectionDialog.h"
#include "tests/support/core/Suite.h"
#include "tests/support/fineract/MemoryKeychain.h"
#include "tests/support/fineract/StandInFineract.h"
#include "tests/support/fineract/TlsServer.h"

#include <QCheckBox>
#include <QLineEdit>

using namespace redrive;
using namespace redrive::test;

class ConnectionDialogTest : public QObject {
    Q_OBJECT

    static constexpr int Patience = 30'000;
    std::unique_ptr<QTemporaryDir> m_folder;
    MemoryKeychain m_keychain;
    QPointer<ui::ConnectionDialog> m_dialog;
    std::optional<client::Secrets> m_chosen;

    [[nodiscard]] client::SavedConnections saved() const { return client::SavedConnections(m_folder->path()); }

    void openOn(const QUrl& server) {
        m_dialog = new ui::ConnectionDialog(saved(), m_keychain, {}, nullptr);
        connect(m_dialog, &ui::ConnectionDialog::chosen, this,
                [this](const client::Connection&, const client::Secrets& secrets) { m_chosen = secrets; });
        m_dialog->open();
        for (const auto& [name, text] :
             {std::pair{"address", server.toString()}, {"user", "operator"}, {"password", "secret"}, {"name", "live"}})
            QTest::keyClicks(m_dialog->findChild<QLineEdit*>(name), text);
    }
    /// Waits until it shows and works.
    template <class Widget> static Widget* await(QWidget* within, const QString& name) {
        const auto isReady = [&] {
            const auto* found = within->findChild<Widget*>(name);
            return found && found->isVisible() && found->isEnabled();
        };
        if (!QTest::qWaitFor(isReady, Patience))
            must<void>(fail(ErrorCode::NotFound, "No " + name));
        return within->findChild<Widget*>(name);
    }
    static void click(QWidget* dialog, const QString& name) { await<QAbstractButton>(dialog, name)->click(); }
    [[nodiscard]] QString failuresFinding() const {
        const auto* finding = m_dialog->findChildren<QLabel*>("finding:Failures").value(0);
        return finding ? finding->text() : QString();
    }

private slots:
    void init() {
        m_folder = std::make_unique<QTemporaryDir>();
        m_chosen.reset();
    }
    void cleanup() { delete m_dialog; }

    void testsInstallsTheReportAndSaves() {
        const StandInFineract fineract(StandInFineract::Version::V111);
        openOn(fineract.connection().url);
        click(m_dialog, "test");
        click(m_dialog, "install");
        QVERIFY_CONTAINS(failuresFinding(), "audit trail");
        click(m_dialog->findChild<QDialog*>(), "confirm");
        QTRY_VERIFY_WITH_TIMEOUT(failuresFinding().contains("through the report"), Patience);
        QVERIFY(must(saved().all()).empty());

        QTest::keyClick(m_dialog, Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(m_chosen.has_value(), Patience);
        QCOMPARE(m_keychain.find(must(saved().find("live")))->password, "secret");
    }

    void asksForTheSecondFactor() {
        StandInFineract fineract(StandInFineract::Version::V111);
        fineract.answer("/authentication", shape("/authentication").replace("Required\": false", "Required\": true"));
        fineract.answer("/twofactor/validate", "{\"token\":\"t0k\"}");
        openOn(fineract.connection().url);
        click(m_dialog, "confirm");
        auto* second = await<QDialog>(m_dialog, "twoFactor");
        click(second, "send");
        QTest::keyClicks(await<QLineEdit>(second, "code"), "ABCDE");
        click(second, "confirm");
        QTRY_VERIFY_WITH_TIMEOUT(m_chosen.has_value(), Patience);
        QCOMPARE(m_chosen->twoFactorToken, "t0k");
    }

    void trustsACertificateOnlyAfterItWasCompared() {
        const TlsServer server;
        openOn(server.url());
        click(m_dialog, "test");
        auto* trust = await<QDialog>(m_dialog, "trust");
        QVERIFY_CONTAINS(await<QLabel>(trust, "certificate")->text().remove('\n'), server.fingerprint());
        QVERIFY(!trust->findChild<QPushButton*>("confirm")->isEnabled());
        click(trust, "compared");
        click(trust, "confirm");
        QVERIFY(m_dialog->findChild<QPushButton*>("distrust")->isVisible());
    }
};

REDRIVE_SUITE(ConnectionDialogTest)
#include "ConnectionDialogTest.moc"
