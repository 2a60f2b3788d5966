#include "core/domain/Text.h"
#include "core/sql/Connection.h"
#include "core/sql/Database.h"

#include <QUrlQuery>

#include <libpq-fe.h>
#include <poll.h>

#include <charconv>

namespace redrive::sql {

namespace {

struct Freeing {
    void operator()(PGresult* reply) const { PQclear(reply); }
    void operator()(PGconn* session) const { PQfinish(session); }
    void operator()(unsigned char* bytes) const { PQfreemem(bytes); }
};
using Reply = std::unique_ptr<PGresult, Freeing>;
using Session = std::unique_ptr<PGconn, Freeing>;

constexpr Oid BoolType = 16;
constexpr Oid BytesType = 17;

bool succeeded(const Reply& reply) {
    const ExecStatusType status = PQresultStatus(reply.get());
    return status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_EMPTY_QUERY;
}

/// PostgreSQL's later lines quote the row's values.
QString firstLine(const char* message) {
    return QString::fromUtf8(message).section('\n', 0, 0).simplified();
}

QByteArray withNumberedPlaceholders(const QString& statement) {
    QByteArray numbered;
    int count = 0;
    bool quoted = false;
    for (const char byte : statement.toUtf8()) {
        quoted = quoted != (byte == '\'');
        if (byte == '?' && !quoted)
            numbered += '$' + QByteArray::number(++count);
        else
            numbered += byte;
    }
    return numbered;
}

/// Values as libpq takes them: bytes as they are, and the rest as text, whose type the server infers.
struct Parameters {
    void add(const Value& value) {
        QByteArray& bytes = owned.emplace_back();
        if (const qint64* number = std::get_if<qint64>(&value))
            bytes = QByteArray::number(*number);
        else if (const QString* text = std::get_if<QString>(&value))
            bytes = text->toUtf8();
        else if (const QByteArray* given = std::get_if<QByteArray>(&value))
            bytes = *given;
        const bool binary = std::holds_alternative<QByteArray>(value);
        if (!binary && bytes.contains('\0'))
            throw Failure(Failure::Kind::Other, Text::tr("PostgreSQL cannot store a NUL character in text."));
        starts.push_back(std::holds_alternative<std::monostate>(value) ? nullptr : bytes.constData());
        sizes.push_back(int(bytes.size()));
        formats.push_back(binary ? 1 : 0);
    }

    std::vector<QByteArray> owned;
    std::vector<const char*> starts;
    std::vector<int> sizes;
    std::vector<int> formats;
};

/// Statements that are deferred wait in libpq's pipeline, and leave with the next one that is not.
class PostgresConnection final : public Connection {
public:
    explicit PostgresConnection(Session session) : m_session(std::move(session)) {}

    std::unique_ptr<Statement> prepare(const QString& statement) override;

    void execute(const QString& statement) override {
        settle();
        checked(Reply(PQexec(session(), statement.toUtf8().constData())));
    }

    QByteArrayList notifications(Duration longest) override {
        QByteArrayList payloads = takeNotifications();
        if (pollfd socket{PQsocket(session()), POLLIN, 0};
            payloads.isEmpty() && poll(&socket, 1, int(longest.count())) > 0)
            payloads = takeNotifications();
        return payloads;
    }

    void defer(const QByteArray& name, const Parameters& parameters) {
        if (!PQenterPipelineMode(session()) ||
            !PQsendQueryPrepared(session(), name.constData(), int(parameters.starts.size()), parameters.starts.data(),
                                 parameters.sizes.data(), parameters.formats.data(), 0))
            abandon(nullptr);
        ++m_deferred;
    }

    Reply run(const QByteArray& name, const Parameters& parameters) {
        defer(name, parameters);
        return checked(collect(m_deferred - 1));
    }

private:
    [[nodiscard]] PGconn* session() const {
        if (!m_session)
            throw Failure(Failure::Kind::Disconnected, m_lastWords);
        return m_session.get();
    }

    [[nodiscard]] QString describe(const PGresult* reply) const {
        const char* primary = PQresultErrorField(reply, PG_DIAG_MESSAGE_PRIMARY);
        return Text::tr("The database reported: %1")
            .arg(firstLine(primary ? primary : PQerrorMessage(m_session.get())));
    }

    /// Ends the session, and with it the transaction.
    [[noreturn]] void abandon(const PGresult* reply) {
        m_lastWords = describe(reply);
        m_session.reset();
        throw Failure(Failure::Kind::Disconnected, m_lastWords);
    }

    Reply checked(Reply reply) {
        static const QHash<QByteArray, Failure::Kind> kinds{{"23505", Failure::Kind::Duplicate},
                                                            {"40001", Failure::Kind::Transient},
                                                            {"40P01", Failure::Kind::Transient},
                                                            {"55P03", Failure::Kind::Transient}};
        if (succeeded(reply))
            return reply;
        if (PQstatus(session()) != CONNECTION_OK)
            abandon(reply.get());
        throw Failure(kinds.value(PQresultErrorField(reply.get(), PG_DIAG_SQLSTATE), Failure::Kind::Other),
                      describe(reply.get()));
    }

    /// Sends the pipeline and returns its last reply. Nobody is there to handle a failure of the first `unheeded`
    /// statements, and a savepoint might hide it, so it ends the session.
    Reply collect(int unheeded) {
        if (!PQpipelineSync(session()))
            abandon(nullptr);
        Reply last;
        for (int index = 0, count = std::exchange(m_deferred, 0); index < count; ++index) {
            last.reset(PQgetResult(session()));
            if (index < unheeded && !succeeded(last))
                abandon(last.get());
            const Reply separator(PQgetResult(session()));
        }
        if (PQresultStatus(Reply(PQgetResult(session())).get()) != PGRES_PIPELINE_SYNC ||
            !PQexitPipelineMode(session()))
            abandon(last.get());
        return last;
    }

    void settle() {
        if (m_deferred > 0)
            collect(m_deferred);
    }

    QByteArrayList takeNotifications() {
        if (!PQconsumeInput(session()))
            abandon(nullptr);
        QByteArrayList payloads;
        while (PGnotify* notification = PQnotifies(session())) {
            payloads << notification->extra;
            PQfreemem(notification);
        }
        return payloads;
    }

    Session m_session;
    QString m_lastWords;
    int m_deferred = 0;
    qint64 m_prepared = 0;
};

class PostgresStatement final : public Statement {
public:
    PostgresStatement(PostgresConnection& connection, QByteArray name)
        : m_connection(connection), m_name(std::move(name)) {}

    void execute(Use use, Values leading, Values values) override {
        Parameters parameters;
        for (const Values part : {leading, values}) {
            for (const Value& value : part)
                parameters.add(value);
        }
        m_row = -1;
        if (use == Use::Defer)
            m_connection.defer(m_name, parameters);
        else
            m_reply = m_connection.run(m_name, parameters);
    }
    void finish() override { m_reply.reset(); }
    [[nodiscard]] int changedRows() const override { return QByteArrayView(PQcmdTuples(m_reply.get())).toInt(); }
    /// PostgreSQL gives an id only through RETURNING.
    [[nodiscard]] qint64 insertedId() const override { return 0; }

    bool next() override { return ++m_row < PQntuples(m_reply.get()); }
    std::optional<qint64> integer(int column) override {
        if (PQgetisnull(m_reply.get(), m_row, column))
            return std::nullopt;
        const QByteArrayView digits = cell(column);
        qint64 number = 0;
        std::from_chars(digits.begin(), digits.end(), number);
        return PQftype(m_reply.get(), column) == BoolType ? qint64(digits.startsWith('t')) : number;
    }
    QString text(int column) override {
        return PQgetisnull(m_reply.get(), m_row, column) ? QString() : QString::fromUtf8(bytes(column));
    }
    QByteArrayView bytes(int column) override {
        if (PQftype(m_reply.get(), column) != BytesType)
            return cell(column);
        size_t size = 0;
        m_bytes.reset(PQunescapeBytea(reinterpret_cast<const unsigned char*>(cell(column).data()), &size));
        return {m_bytes.get(), qsizetype(size)};
    }

private:
    [[nodiscard]] QByteArrayView cell(int column) const {
        return {PQgetvalue(m_reply.get(), m_row, column), PQgetlength(m_reply.get(), m_row, column)};
    }

    PostgresConnection& m_connection;
    QByteArray m_name;
    Reply m_reply;
    int m_row = -1;
    std::unique_ptr<unsigned char, Freeing> m_bytes;
};

std::unique_ptr<Statement> PostgresConnection::prepare(const QString& statement) {
    settle();
    const QByteArray name = 's' + QByteArray::number(++m_prepared);
    checked(Reply(PQprepare(session(), name.constData(), withNumberedPlaceholders(statement).constData(), 0, nullptr)));
    return std::make_unique<PostgresStatement>(*this, name);
}

} // namespace

Result<std::unique_ptr<Connection>> connectToPostgres(const QUrl& url) {
    // libpq passes over an empty value, and takes the last of a repeated name.
    QList<std::pair<QString, QString>> options{
        {"host", url.host()},
        {"port", url.port() < 0 ? QString() : QString::number(url.port())},
        {"user", url.userName()},
        {"password", url.password()},
        {"dbname", url.path().mid(1)},
        {"connect_timeout", "10"},
        // Or a database that vanishes from the network holds a statement for many minutes.
        {"keepalives_idle", "20"},
        {"keepalives_interval", "5"},
        {"tcp_user_timeout", "40000"}};
    options << QUrlQuery(url).queryItems(QUrl::FullyDecoded) << std::pair<QString, QString>("client_encoding", "UTF8");
    Parameters names;
    Parameters values;
    for (const auto& [name, value] : std::as_const(options)) {
        names.add(name.toUtf8());
        values.add(value.toUtf8());
    }
    names.add({});
    values.add({});
    Session session(PQconnectdbParams(names.starts.data(), values.starts.data(), 0));
    if (PQstatus(session.get()) != CONNECTION_OK)
        return fail(ErrorCode::Unavailable, Text::tr("Cannot open the database %1: %2")
                                                .arg(url.toString(QUrl::RemovePassword | QUrl::RemoveQuery),
                                                     firstLine(PQerrorMessage(session.get()))));
    PQsetNoticeProcessor(session.get(), [](void*, const char*) {}, nullptr);
    return std::make_unique<PostgresConnection>(std::move(session));
}

} // namespace redrive::sql
