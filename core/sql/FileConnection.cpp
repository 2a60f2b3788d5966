#include "core/domain/Text.h"
#include "core/sql/Connection.h"
#include "core/sql/Database.h"

#include <QFile>
#include <QStringEncoder>

#include <sqlite3.h>

namespace redrive::sql {

namespace {

[[noreturn]] void raiseFileFailure(sqlite3* file) {
    const int code = sqlite3_extended_errcode(file);
    const bool duplicate = code == SQLITE_CONSTRAINT_UNIQUE || code == SQLITE_CONSTRAINT_PRIMARYKEY;
    const bool locked = sqlite3_errcode(file) == SQLITE_BUSY || sqlite3_errcode(file) == SQLITE_LOCKED;
    throw Failure(duplicate ? Failure::Kind::Duplicate
                  : locked  ? Failure::Kind::Transient
                            : Failure::Kind::Other,
                  Text::tr("The database reported: %1").arg(QString::fromUtf8(sqlite3_errmsg(file))));
}

class FileStatement final : public Statement {
public:
    FileStatement(sqlite3* file, const QString& text) : m_file(file) {
        if (sqlite3_prepare_v3(file, text.toUtf8().constData(), -1, SQLITE_PREPARE_PERSISTENT, &m_statement, nullptr))
            raiseFileFailure(file);
    }
    ~FileStatement() override { sqlite3_finalize(m_statement); }
    Q_DISABLE_COPY_MOVE(FileStatement)

    void execute(Use use, Values leading, Values values) override {
        bind(use, leading, values);
        m_hasRow = step();
        m_steppedAhead = true;
        if (use != Use::Read) {
            while (m_hasRow)
                m_hasRow = step();
            finish();
        }
    }
    void finish() override {
        constexpr size_t MostBytesKept = 1 << 18;
        sqlite3_reset(m_statement);
        if (m_texts.size() > MostBytesKept)
            m_texts = std::vector<char>(1);
    }
    [[nodiscard]] int changedRows() const override { return sqlite3_changes(m_file); }
    [[nodiscard]] qint64 insertedId() const override { return sqlite3_last_insert_rowid(m_file); }

    bool next() override {
        // A step past the end would run the statement again.
        if (!std::exchange(m_steppedAhead, false) && m_hasRow)
            m_hasRow = step();
        return m_hasRow;
    }
    std::optional<qint64> integer(int column) override {
        sqlite3_value* value = sqlite3_column_value(m_statement, column);
        return sqlite3_value_type(value) == SQLITE_NULL ? std::nullopt : std::optional(sqlite3_value_int64(value));
    }
    QString text(int column) override { return QString::fromUtf8(bytes(column)); }
    QByteArrayView bytes(int column) override {
        sqlite3_value* value = sqlite3_column_value(m_statement, column);
        if (const void* data = sqlite3_value_blob(value))
            return {static_cast<const char*>(data), sqlite3_value_bytes(value)};
        return sqlite3_value_type(value) == SQLITE_NULL ? QByteArrayView() : QByteArrayView("");
    }

private:
    bool step() {
        const int code = sqlite3_step(m_statement);
        if (code == SQLITE_ROW || code == SQLITE_DONE)
            return code == SQLITE_ROW;
        const auto reset = qScopeGuard([this] { finish(); });
        raiseFileFailure(m_file);
    }

    void bind(Use use, Values leading, Values values) {
        // SQLite points into the values, so a placeholder left over from an earlier call would dangle.
        if (std::ssize(leading) + std::ssize(values) != sqlite3_bind_parameter_count(m_statement))
            throw Failure(Failure::Kind::Other, "A statement got the wrong number of values.");
        size_t room = 1;
        for (const Values part : {leading, values}) {
            for (const Value& value : part) {
                if (const QString* text = std::get_if<QString>(&value))
                    room += m_encoder.requiredSpace(text->size());
            }
        }
        m_texts.resize(std::max(m_texts.size(), room));
        char* free = m_texts.data();
        for (int place = 0; const Values part : {leading, values}) {
            for (const Value& value : part) {
                if (bindOne(++place, value, use, free) != SQLITE_OK)
                    raiseFileFailure(m_file);
            }
        }
    }

    int bindOne(int place, const Value& value, Use use, char*& free) {
        if (const qint64* number = std::get_if<qint64>(&value))
            return sqlite3_bind_int64(m_statement, place, *number);
        if (const QString* text = std::get_if<QString>(&value)) {
            const char* begin = std::exchange(free, text->isEmpty() ? free : m_encoder.appendToBuffer(free, *text));
            return sqlite3_bind_text64(m_statement, place, begin, free - begin, SQLITE_STATIC, SQLITE_UTF8);
        }
        // Rows are read after the caller's values have gone.
        if (const QByteArray* bytes = std::get_if<QByteArray>(&value))
            return sqlite3_bind_blob64(m_statement, place, bytes->constData(), bytes->size(),
                                       use == Use::Read ? SQLITE_TRANSIENT : SQLITE_STATIC);
        return sqlite3_bind_null(m_statement, place);
    }

    sqlite3* m_file;
    sqlite3_stmt* m_statement = nullptr;
    QStringEncoder m_encoder{QStringEncoder::Utf8, QStringEncoder::Flag::Stateless};
    /// The bound strings, as UTF-8.
    std::vector<char> m_texts;
    bool m_hasRow = false;
    bool m_steppedAhead = false;
};

class FileConnection final : public Connection {
public:
    explicit FileConnection(sqlite3* file) : m_file(file) {}
    ~FileConnection() override { sqlite3_close(m_file); }
    Q_DISABLE_COPY_MOVE(FileConnection)

    std::unique_ptr<Statement> prepare(const QString& statement) override {
        return std::make_unique<FileStatement>(m_file, statement);
    }
    void execute(const QString& statement) override {
        if (sqlite3_exec(m_file, statement.toUtf8().constData(), nullptr, nullptr, nullptr) != SQLITE_OK)
            raiseFileFailure(m_file);
    }

private:
    sqlite3* m_file;
};

} // namespace

Result<std::unique_ptr<Connection>> connectToFile(const QString& path) {
    // Counting its memory would make all threads share one lock.
    [[maybe_unused]] static const int Configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    // SQLite gives its WAL the permissions of the main file. An existing file is left alone: closing any descriptor
    // of it would drop this process's locks.
    if (QFile created(path); !created.exists())
        (void)created.open(QIODevice::NewOnly, QFile::ReadOwner | QFile::WriteOwner);
    sqlite3* file = nullptr;
    const int code = sqlite3_open_v2(QFile::encodeName(path).constData(), &file,
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
    auto connection = std::make_unique<FileConnection>(file);
    if (code != SQLITE_OK)
        return fail(ErrorCode::Unavailable,
                    Text::tr("Cannot open the database %1: %2").arg(path, QString::fromUtf8(sqlite3_errstr(code))));
    sqlite3_busy_timeout(file, 30'000);
    return connection;
}

} // namespace redrive::sql
