#include "core/engine/Engine.h"
#include "tests/support/engine/BothStores.h"

namespace redrive::test {

using engine::Turns;

class GuessingTest : public QObject {
    Q_OBJECT

    static constexpr Turns::Time Start{std::chrono::hours(1)};

    /// Checks whatever may be checked at `now`, and finds it wrong. Returns whose it was.
    static QStringList failAll(Turns& turns, Turns::Time now) {
        QStringList order;
        while (const auto attempt = turns.next(now)) {
            order << attempt->name + '@' + attempt->address;
            turns.finish(*attempt, true, now);
        }
        return order;
    }

    static int joinGuesses(Turns& turns, const QByteArray& address, const QString& name, int count) {
        int joined = 0;
        for (int guess = 0; guess < count; ++guess)
            joined += turns.join({address, name, QByteArray::number(guess)}, false, Start) ? 1 : 0;
        return joined;
    }

private slots:
    void aLineSlowsAfterItsFreeGuessesAndForgetsLater() {
        Turns turns;
        QCOMPARE(joinGuesses(turns, "a", "ada", 1000), 8);
        QCOMPARE(failAll(turns, Start).size(), 5);
        QCOMPARE(failAll(turns, Start + Turns::Pause - Duration(1)).size(), 0);
        for (const int pauses : {1, 2, 3})
            QCOMPARE(failAll(turns, Start + Turns::Pause * pauses).size(), 1);
        turns.forgetQuietLines(Start + Turns::Memory);
        QVERIFY(turns.isSuspect("a", "ada") && !turns.isSuspect("b", "ada") && !turns.isSuspect("a", "bo"));
        turns.forgetQuietLines(Start + Turns::Pause * 3 + Turns::Memory);
        QVERIFY(!turns.isSuspect("a", "ada"));
    }

    void oneOldPasswordIsOneGuess() {
        Turns turns;
        for (int round = 0; round < 20; ++round) {
            QVERIFY(turns.join({"a", "ada", "old"}, false, Start));
            QCOMPARE(failAll(turns, Start).size(), 1);
        }
        QVERIFY(!turns.isSuspect("a", "ada"));
    }

    void manyNamesFromOneAddressCrowdOutNobody() {
        Turns turns;
        int joined = 0;
        for (int name = 0; name < 1000; ++name)
            joined += joinGuesses(turns, "a", QString::number(name), 1);
        QCOMPARE(joined, 64);
        QVERIFY(turns.join({"a", "regular", "right"}, true, Start));
        QVERIFY(turns.join({"b", "ada", "right"}, false, Start));
        QCOMPARE(failAll(turns, Start).indexOf("ada@b"), 1);
    }

    void aGuesserIsRefusedWhileOthersSignIn() {
        const TestEngine engine;
        std::atomic<int> refused = 0;
        std::atomic<int> admitted = 0;
        std::vector<std::jthread> guessers(6);
        for (int index = 0; auto& guesser : guessers)
            guesser = std::jthread([&, password = QString::number(++index)] {
                const int status = Caller{engine.baseUrl(), "admin", password}.send("GET", "/clients").status;
                (status == 401 || status == 429 ? refused : admitted)++;
            });
        const auto visitor = std::make_shared<engine::Visitor>(engine::Visitor{"127.0.0.1"});
        QTRY_VERIFY_WITH_TIMEOUT(refused >= Turns::FreeGuesses, 60'000);
        QCOMPARE((Caller{.baseUrl = engine.baseUrl(), .from = "127.0.0.2"}.send("GET", "/clients").status), 200);
        QCOMPARE(engine.send("GET", "/clients", {}, {}, "viewer").status, 200);
        guessers.clear();
        QCOMPARE(admitted, 0);

        // The right password gets in from the guesser's address too, but no quicker than a wrong one is refused.
        engine::SignIn& signIn = engine.engine().signIn();
        std::promise<bool> verified;
        signIn.verify({"admin", "secret"}, visitor, [&](const auto& user) { verified.set_value(user.has_value()); });
        QVERIFY(verified.get_future().get());
        engine::Visitor newConnection{"127.0.0.1"};
        QVERIFY(!signIn.remembered({"admin", "secret"}, newConnection));
        QVERIFY(signIn.remembered({"admin", "secret"}, *visitor));
    }
};

REDRIVE_SUITE(GuessingTest)

} // namespace redrive::test

#include "GuessingTest.moc"
