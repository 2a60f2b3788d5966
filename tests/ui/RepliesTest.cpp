#include "tests/ui/TestWindow.h"

namespace redrive::test {

class RepliesTest : public QObject {
    Q_OBJECT

private slots:
    void aReplyUnderAnotherIdIsMatchedFromItsDiagnosis() {
        const TestEngine engine(
            {.files = {{"redrive.toml", "[[flow]]\nname = 'payouts'\n"
                                        "[[flow.step]]\nname = 'confirm'\nreply = { timeout = 0.05 }"}}});
        const QString start = "/recovery/flows/payouts/transactions?wait=60";
        QCOMPARE(engine.send("POST", start, R"({"reference":"OUT-51208"})").status, 422);
        QCOMPARE(engine.send("POST", "/recovery/replies", R"({"status":"COMPLETED","reference":"OUT-51208"})").status,
                 400);

        TestWindow window(engine.baseUrl());
        window.go("rejections");
        window.awaitCases(1);
        window.click("Show the transaction");
        window.see("with no correlation id");
        window.click("Match the reply…");
        window.confirm("Match 1 transaction");
        QCOMPARE(window.awaitRun().count(desk::Outcome::Succeeded), 1);
        QCOMPARE(engine.call("GET", "/recovery/transactions/1")["phase"].text(), "completed");
        window.sync();
        window.go("rejections");
        window.see("Case reply-1 · resolved");
    }
};

REDRIVE_SUITE(RepliesTest)

} // namespace redrive::test

#include "RepliesTest.moc"
