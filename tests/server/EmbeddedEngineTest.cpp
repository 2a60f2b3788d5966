#include "app/setup/EmbeddedEngine.h"

#include "tests/support/core/Suite.h"
#include "tests/support/engine/EngineProcess.h"

#include <QDir>

namespace redrive::test {

class EmbeddedEngineTest : public QObject {
    Q_OBJECT

    static Reply logIn(const EmbeddedEngine& engine) {
        const QString body = QString(R"({"username":"%1","password":"%2"})").arg(engine.user(), engine.password());
        return Caller{engine.baseUrl(), {}}.send("POST", "/authentication", body.toUtf8());
    }

private slots:
    void signsInAsAnOperatorThatOnlyTheOwnerCanBe() {
        const QTemporaryDir home;
        const QString folder = home.filePath("store");
        auto engine = must(EmbeddedEngine::start(folder));
        QCOMPARE(logIn(*engine).json()["roles"].children().at(0)["name"].text(), "operator");
        QCOMPARE((Caller{engine->baseUrl(), engine->user(), ""}.send("GET", "/clients").status), 401);
        QCOMPARE((Caller{engine->baseUrl(), "admin", ""}.send("GET", "/clients").status), 401);
        for (const QFileInfo& entry : QDir(folder).entryInfoList(QDir::AllEntries | QDir::NoDotDot))
            QVERIFY2(!(entry.permissions() & (QFile::ReadGroup | QFile::ReadOther)), qPrintable(entry.filePath()));

        const QString user = engine->user();
        const QString oldSecret = engine->password();
        engine.reset();
        engine = must(EmbeddedEngine::start(folder));
        QCOMPARE(engine->user(), user);
        QCOMPARE((Caller{engine->baseUrl(), user, oldSecret}.send("GET", "/clients").status), 401);
    }

    void aSecondAttachesAndTakesOverWhenTheFirstEnds() {
        const QTemporaryDir folder;
        auto first = must(EmbeddedEngine::start(folder.path()));
        const auto second = must(EmbeddedEngine::start(folder.path()));
        QCOMPARE(second->baseUrl(), first->baseUrl());
        QCOMPARE(logIn(*second).status, 200);
        first.reset();
        QTRY_COMPARE_WITH_TIMEOUT(logIn(*second).status, 200, 60'000);
    }

    void attachesToServeButNotToAKilledOne() {
        EngineProcess serve;
        serve.start();
        QCOMPARE(must(EmbeddedEngine::start(serve.dataFolder()))->baseUrl(), serve.admin().baseUrl);
        serve.kill();
        QCOMPARE(logIn(*must(EmbeddedEngine::start(serve.dataFolder()))).status, 200);
    }

    void neverBecomesAnotherUserOfTheSameName() {
        const QTemporaryDir other;
        const QString name = must(EmbeddedEngine::start(other.path()))->user();
        const EngineProcess store;
        QCOMPARE(store.runVerb({"user", "add", name, "--role", "admin"}, "secret\n").exit, 0);
        QCOMPARE(must(EmbeddedEngine::start(store.dataFolder()))->user(), name + "-local");
    }
};

REDRIVE_SUITE(EmbeddedEngineTest)

} // namespace redrive::test

#include "EmbeddedEngineTest.moc"
