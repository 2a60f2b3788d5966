#include "core/engine/intake/handlers/Handling.h"

#include "core/domain/PrivateFiles.h"
#include "core/domain/Text.h"
#include "core/engine/flows/Flow.h"
#include "core/engine/store/Writer.h"

#include <QDeadlineTimer>
#include <QDir>

namespace redrive::engine::intake {
namespace {

using namespace std::chrono_literals;
using HandlerKind = policies::Action::Kind;

constexpr policies::RetrySchedule HandlerRetries{policies::RetrySchedule::Unlimited, 1s, 2, 5min};
constexpr int MessagesARound = 64;
constexpr int LongestChain = 10;

QByteArray metadataOf(const Rejection& rejection, const File& file, qsizetype bytesHeld) {
    return JsonObject()
        .add("id", rejection.id)
        .add("inbox", file.inbox)
        .add("file", file.name)
        .add("archivedAs", file.storedName)
        .add("line", rejection.line)
        .addPresent("column", rejection.problem.column)
        .add("cause", rejection.problem.code)
        .add("reason", rejection.problem.message)
        .add("rejectedAt", isoText(rejection.rejectedAt))
        .add("size", rejection.size)
        .add("whole", bytesHeld == rejection.size)
        .text();
}

QString withoutSecrets(const QUrl& url) {
    return url.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
}

} // namespace

Handling::Handling(Entrance entrance, const policies::Programs& programs, const QString& dataFolder)
    : m_entrance(std::move(entrance)), m_programs(programs),
      m_usualFolder(dataFolder + "/rejmsgs/" + m_entrance.inbox.name),
      m_target{.timeout = m_entrance.inbox.handlerTimeout} {}

Duration Handling::round(const std::stop_token& stop) {
    constexpr Duration Pause = 250ms;
    std::vector<Task> tasks;
    if (!m_entrance.writer.writeAndWait([&](WriteScope& scope) { tasks = dueTasks(scope); }) || tasks.empty())
        return Pause;
    // A slow handler must not keep what it has done from being recorded and shown.
    const QDeadlineTimer deadline(1s);
    for (auto task = tasks.begin(); task != tasks.end() && !deadline.hasExpired() && !stop.stop_requested(); ++task)
        task->outcome = handle(*task, stop);
    const Result<> recorded = m_entrance.writer.writeAndWait([&](WriteScope& scope) {
        // An engine that has taken over meanwhile hands them over again, and records that.
        if (!holdInbox(scope, m_entrance.inbox))
            return;
        RejectionStore store(scope.database());
        for (const Task& task : tasks) {
            if (!task.outcome)
                break;
            Rejection rejection = findRejection(scope.database(), task.message.id).value();
            const Instant again = scope.now() + HandlerRetries.waitBefore(++rejection.handlerTries);
            rejection.handler = task.target;
            rejection.handlerDueAt = *task.outcome ? std::nullopt : std::optional(again);
            rejection.handlerTrouble = *task.outcome ? QString() : task.outcome->error().message;
            store.save(rejection);
        }
        store.flush();
    });
    return recorded ? Duration() : Pause;
}

std::vector<Handling::Task> Handling::dueTasks(WriteScope& scope) const {
    sql::Database& database = scope.database();
    const QString& inbox = m_entrance.inbox.name;
    std::vector<Task> tasks;
    if (!holdInbox(scope, m_entrance.inbox))
        return tasks;
    sql::Rows rows = database.select("SELECT id FROM rejections WHERE handler_due_at <= ? AND (SELECT inbox FROM "
                                     "intake_files f WHERE f.id = file_id) = ? ORDER BY handler_due_at, id LIMIT ?",
                                     scope.now(), inbox, MessagesARound);
    for (qsizetype held = 0; held < (1 << 20) && rows.next();) {
        const Rejection rejection = findRejection(database, rows.integer()).value();
        const QByteArray bytes = bytesOf(database, rejection.id);
        const QByteArray metadata = metadataOf(rejection, loadFile(database, rejection.fileId), bytes.size());
        const records::Problem& problem = rejection.problem;
        tasks.push_back({{rejection.id, rejection.rejectedAt, problem.message, metadata, bytes},
                         {inbox, problem.code, problem.message, 0, metadata, policies::RejectedMessages}});
        held += bytes.size();
    }
    return tasks;
}

Result<> Handling::handle(Task& task, const std::stop_token& stop) {
    const policies::Origin origin{policies::Binding::Level::Service, m_entrance.inbox.name, m_entrance.flow.name};
    const std::optional<policies::Match> match = m_entrance.flow.policies.match(origin, task.fault);
    const policies::Action* action = match ? match->policy->action(match->condition->action.id) : nullptr;
    // A program's answer may pass the message on to another handler.
    for (int programs = 0; action && action->kind == HandlerKind::Java; ++programs) {
        task.target = Text::tr("the program for %1").arg(action->className);
        if (programs == LongestChain)
            return fail(ErrorCode::InvalidInput, Text::tr("The policy's programs pass it round in a circle."));
        if (!m_programs.contains(action->className))
            return fail(ErrorCode::InvalidInput,
                        Text::tr("The configuration's [programs] has nothing for %1.").arg(action->className));
        const Result<QString> answer = m_programs.constFind(action->className)->run(task.message.json());
        if (!answer)
            return fail(answer.error());
        action = match->policy->action(action->after(*answer).id);
    }
    if (action && action->kind > HandlerKind::Java)
        return deliver(task, *action, stop);
    if (!task.target.isEmpty())
        return {};
    task.target = m_usualFolder;
    return makePrivateFolder(m_usualFolder).and_then([&] {
        return writeToFolder(task.message, m_usualFolder, "%ID%_%TIMESTAMP%.dat");
    });
}

Result<> Handling::deliver(Task& task, const policies::Action& action, const std::stop_token& stop) {
    if (action.kind == HandlerKind::File) {
        task.target =
            QDir::cleanPath(QFileInfo(m_entrance.flow.policies.file).absoluteDir().absoluteFilePath(action.location));
        return writeToFolder(task.message, task.target, action.fileName);
    }
    if (action.kind == HandlerKind::WebService) {
        task.target = withoutSecrets(QUrl(action.uri.section('|', 0, 0).trimmed()));
        return callService(task.message, action.uri, m_caller ? *m_caller : m_caller.emplace(), m_target, stop);
    }
    // Oracle's form ends in "#queue", after a database's address and password.
    const bool direct = action.uri.startsWith("amqp://") || action.uri.startsWith("amqps://");
    const QUrl broker(direct ? action.uri : m_entrance.inbox.broker);
    const QString queue = direct ? broker.path().mid(1) : action.uri.section('#', -1);
    task.target = Text::tr("a queue");
    if (!broker.scheme().startsWith("amqp") || queue.isEmpty())
        return fail(ErrorCode::InvalidInput, Text::tr("The policy's enqueue needs a uri such as amqp://host/queue, or "
                                                      "the inbox a broker such as amqp://host."));
    task.target = Text::tr("the queue %1 on %2").arg(queue, withoutSecrets(broker.adjusted(QUrl::RemovePath)));
    return enqueue(task.message, broker, queue, m_entrance.inbox.handlerTimeout, stop);
}

} // namespace redrive::engine::intake
