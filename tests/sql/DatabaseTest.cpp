#include "core/domain/PrivateFiles.h"
#include "core/sql/Migrations.h"
#include "core/sql/Transaction.h"
#include "tests/support/core/Postgres.h"
#include "tests/support/core/Suite.h"

#include <QTemporaryDir>

using namespace redrive;
using namespace redrive::sql;
using namespace redrive::test;

class DatabaseTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase_data() {
        QTest::addColumn<bool>("postgres");
        QTest::newRow("SQLite") << false;
        QTest::newRow("PostgreSQL") << true;
    }
    void init() {
        QFETCH_GLOBAL(bool, postgres);
        m_folder = std::make_unique<QTemporaryDir>();
        m_database =
            must(postgres ? Database::openServer(newPostgresDatabase()) : Database::openFile(m_folder->filePath("db")));
        addMigration("001_things.sql", "CREATE TABLE things (id {ID}, name TEXT NOT NULL UNIQUE, body {BLOB});\n");
        must(migrate(*m_database, m_folder->path()));
    }
    void cleanup() { m_database.reset(); }

    void textAndBytesStayExact() {
        const QString name = "'); DROP TABLE things; -- ? :a \\ Ọbí";
        const QByteArray body("\0\xff\\x00'", 7);
        const auto id = m_database->insert("INSERT INTO things (name, body) VALUES (?, ?)", name, body);
        Rows rows = m_database->select("SELECT name, body FROM things WHERE id = ?", id);
        QVERIFY(rows.next());
        QCOMPARE(rows.text(), name);
        QCOMPARE(rows.bytes(), body);
    }

    void aSkippedInsertHasNoId() {
        const QString insert = "INSERT INTO things (name) VALUES (?) ON CONFLICT DO NOTHING";
        QVERIFY(m_database->insert(insert, QString()));
        QVERIFY(!m_database->insert(insert, QString()));
    }

    void aSavepointUndoesOnlyItsPart() {
        Transaction transaction(*m_database);
        addThing("kept");
        try {
            const Savepoint part(*m_database);
            addThing("undone");
            addThing("kept");
            QFAIL("The duplicate went in");
        } catch (const Failure& failure) {
            QCOMPARE(failure.kind(), Failure::Kind::Duplicate);
        }
        addThing("also kept");
        transaction.commit();
        QCOMPARE(things(), 2);
    }

    void aDeferredChangeKeepsItsPlaceAndItsFailureIsNotLost() {
        const QString insert = "INSERT INTO things (name) VALUES (?)";
        Transaction first(*m_database);
        m_database->defer(insert, "a");
        QCOMPARE(things(), 1);
        m_database->defer(insert, "b");
        first.commit();
        QCOMPARE(things(), 2);
        // A savepoint from before the failure must not swallow it.
        const Result<> second = guarded([&] {
            Transaction transaction(*m_database);
            {
                const Savepoint part(*m_database);
                m_database->defer(insert, "a");
            }
            transaction.commit();
        });
        QVERIFY_CONTAINS(errorOf(second).toLower(), "unique");
    }

    void aTransactionNotCommittedLeavesNothing() {
        {
            const Transaction transaction(*m_database);
            addThing("undone");
        }
        QCOMPARE(things(), 0);
    }

    void insertsManyRows() {
        std::vector<sql::Value> values;
        for (int row = 0; row < 139; ++row)
            values.insert(values.end(), {QString::number(row), QByteArray("x")});
        m_database->insertRows("things (name, body)", 2, values);
        QCOMPARE(things(), 139);
    }

    void aFailedMigrationChangesNothing() {
        addMigration("002_fill.sql", "INSERT INTO things (name) VALUES ('a');\nNOT SQL;\n");
        QVERIFY(!migrate(*m_database, m_folder->path()));
        addMigration("002_fill.sql", "INSERT INTO things (name) VALUES ('a');\n");
        must(migrate(*m_database, m_folder->path()));
        must(migrate(*m_database, m_folder->path()));
        QCOMPARE(things(), 1);
    }

    void aNewerStoreIsRefused() {
        m_database->run("INSERT INTO schema_versions VALUES (9, 'later')");
        QVERIFY_CONTAINS(errorOf(migrate(*m_database, m_folder->path())), "format 9");
    }

private:
    void addMigration(const QString& name, const QByteArray& script) {
        must(writePrivateFile(m_folder->filePath(name), script));
    }
    void addThing(const QString& name) { m_database->run("INSERT INTO things (name) VALUES (?)", name); }
    qint64 things() { return *m_database->integer("SELECT count(*) FROM things"); }

    std::unique_ptr<QTemporaryDir> m_folder;
    std::unique_ptr<Database> m_database;
};

REDRIVE_SUITE(DatabaseTest)
#include "DatabaseTest.moc"
