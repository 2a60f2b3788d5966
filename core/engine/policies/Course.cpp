#include "core/engine/policies/Course.h"

#include "core/domain/Text.h"

#include <QSet>

namespace redrive::engine::policies {

namespace {

/// A run of calls: the gap before each, with totals that go on past the gaps that are kept.
struct Calls {
    std::vector<Course::Beat> gaps{{}};
    double count = 1;
    double milliseconds = 0;
    bool unlimited = false;

    /// Follows these calls with `again` once for each retry of the schedule.
    void retry(Calls again, const RetrySchedule& schedule, const char* kind) {
        // A wait has reached its cap by then, if it grows at all.
        constexpr int Growing = 64;
        for (int number = 1; number <= std::min(schedule.count, Growing); ++number)
            milliseconds += double(schedule.waitBefore(number).count());
        milliseconds += std::max(schedule.count - Growing, 0) * double(schedule.waitBefore(Growing).count());
        milliseconds += schedule.count * again.milliseconds;
        count += schedule.count * again.count;
        unlimited = unlimited || schedule.count == RetrySchedule::Unlimited;
        for (int number = 1; number <= schedule.count && gaps.size() < Course::MostBeats; ++number) {
            gaps.push_back({schedule.waitBefore(number), kind});
            gaps.insert(gaps.end(), again.gaps.begin() + 1, again.gaps.end());
        }
    }
};

struct Path {
    Calls calls;
    QStringList sentences;
};

QString waitText(Duration wait) {
    return wait < std::chrono::minutes(2) ? Text::tr("%1 s").arg(QString::fromLatin1(secondsJson(wait).text))
                                          : fineDurationText(wait);
}

/// "3 times, after 2 s, 4 s and 8 s"
QString scheduleText(const RetrySchedule& schedule) {
    const QString times = schedule.count == RetrySchedule::Unlimited ? Text::tr("without end")
                          : schedule.count == 1 ? Text::tr("once")
                                                : Text::tr("%1 times").arg(countText(schedule.count));
    const QString first = waitText(schedule.waitBefore(1));
    if (schedule.count == 1)
        return Text::tr("%1, after %2").arg(times, first);
    if (schedule.waitBefore(1) == schedule.waitBefore(schedule.count))
        return Text::tr("%1, %2 apart").arg(times, first);
    return Text::tr("%1, with waits that grow from %2 to %3")
        .arg(times, first, waitText(schedule.waitBefore(schedule.count)));
}

/// So that an ending does not read as if it came at once.
void addNext(QStringList& sentences, const QString& sentence) {
    sentences << (sentences.isEmpty() ? sentence
                                      : Text::tr("Then %1").arg(sentence.left(1).toLower() + sentence.mid(1)));
}

QString endingText(const Action& action) {
    switch (action.kind) {
    case Action::Kind::Abort:
        return Text::tr("End it for good.");
    case Action::Kind::Rethrow:
        return Text::tr("Hand the fault to the flow's error handler; with none, end it for good.");
    case Action::Kind::File:
        return Text::tr("Write the rejected message to %1.").arg(action.location + '/' + action.fileName);
    case Action::Kind::WebService:
        return Text::tr("Send the rejected message to a web service.");
    case Action::Kind::Enqueue:
        return Text::tr("Put the rejected message on a queue.");
    default:
        return Text::tr("Wait for a person.");
    }
}

class Walk {
public:
    Walk(const Policy& policy, Calls attempt, RetrySchedule recovery)
        : m_policy(policy), m_attempt(std::move(attempt)), m_recovery(recovery) {}

    Path from(const QString& actionId, Path path) {
        const Action* action = m_policy.action(actionId);
        // Each action is walked once, which also keeps a file full of branches quick to read.
        if (!action || m_seen.contains(actionId)) {
            path.sentences << (action ? Text::tr("Go back to \"%1\", and in the end wait for a person.")
                                      : Text::tr("The action \"%1\" does not exist, so wait for a person."))
                                  .arg(actionId);
            return path;
        }
        if (action->kind == Action::Kind::Retry || action->kind == Action::Kind::Java)
            m_seen.insert(actionId);
        if (action->kind == Action::Kind::Retry)
            return afterRetry(*action, std::move(path));
        if (action->kind == Action::Kind::Java)
            return afterProgram(*action, std::move(path));
        if (action->kind == Action::Kind::Replay) {
            path.calls.retry(path.calls, {MostLoops, {}}, "replay");
            path.sentences << Text::tr("Start over from the first step, up to %1 times.").arg(MostLoops);
        }
        addNext(path.sentences, endingText(*action));
        return path;
    }

private:
    Path afterRetry(const Action& action, Path path) {
        path.calls.retry(m_attempt, action.retry, "policy");
        path.sentences << Text::tr("Retry %1.").arg(scheduleText(action.retry));
        if (!action.onFailure.id.isEmpty())
            return from(action.onFailure.id, std::move(path));
        path.calls.retry(path.calls, m_recovery, "recovery");
        if (m_recovery.count > 0)
            path.sentences << Text::tr("Leave it open.faulted, and go through all of that again %1.")
                                  .arg(scheduleText(m_recovery));
        addNext(path.sentences, Text::tr("Wait for a person."));
        return path;
    }

    Path afterProgram(const Action& action, Path path) {
        Path worst = from(action.defaultAction.id, {path.calls});
        const QString otherwise = worst.sentences.join(' ');
        path.sentences << Text::tr("Run %1.").arg(action.className);
        for (const auto& [value, next] : action.returnValues.asKeyValueRange()) {
            if (next.id == action.defaultAction.id)
                continue;
            const Path branch = from(next.id, {path.calls});
            path.sentences << Text::tr("If it answers %1: %2").arg(value, branch.sentences.join(' '));
            if (branch.calls.count > worst.calls.count)
                worst = branch;
        }
        const bool branched = path.sentences.last() != Text::tr("Run %1.").arg(action.className);
        return {worst.calls, path.sentences << (branched ? Text::tr("Otherwise: %1").arg(otherwise) : otherwise)};
    }

    const Policy& m_policy;
    Calls m_attempt;
    RetrySchedule m_recovery;
    QSet<QString> m_seen;
};

Path attemptUnder(const RetrySchedule& stepRetry) {
    Path path;
    path.calls.retry({}, stepRetry, "step");
    if (stepRetry.count > 0)
        path.sentences << Text::tr("In every try the step itself retries %1.").arg(scheduleText(stepRetry));
    return path;
}

Course courseAlong(const QString& when, const Path& path) {
    constexpr double Largest = 1e15;
    Course course{.when = when,
                  .then = path.sentences.join(' '),
                  .unlimited = path.calls.unlimited,
                  .calls = qint64(std::min(path.calls.count, Largest)),
                  .time = Duration(qint64(std::min(path.calls.milliseconds, Largest)))};
    Duration at{};
    for (const Course::Beat& gap : path.calls.gaps) {
        if (course.beats.size() < Course::MostBeats)
            course.beats.push_back({at += gap.at, gap.kind});
    }
    return course;
}

QString whenText(const Condition& condition) {
    const QString fault = condition.writtenName.isEmpty() ? Text::tr("Any fault")
                          : condition.space == RejectedMessages
                              ? Text::tr("A message of %1 is rejected").arg(condition.name)
                          : condition.name == RemoteFault  ? Text::tr("The target is away, slow or busy (remoteFault)")
                          : condition.name == BindingFault ? Text::tr("The target refuses the request (bindingFault)")
                          : condition.name == RuntimeFault ? Text::tr("The step cannot run (runtimeFault)")
                                                           : Text::tr("The fault is %1").arg(condition.writtenName);
    return condition.testText.isEmpty() ? fault : Text::tr("%1, and %2").arg(fault, condition.testText.simplified());
}

} // namespace

JsonObject Course::json() const {
    JsonArray timeline;
    for (const Beat& beat : beats)
        timeline.add(JsonObject().add("at", secondsJson(beat.at)).add("kind", beat.kind));
    const QString worst = unlimited ? Text::tr("No limit on calls or time")
                          : calls == 1
                              ? Text::tr("1 call")
                              : Text::tr("Up to %1 calls, with %2 of waiting").arg(countText(calls), waitText(time));
    JsonObject json;
    json.add("when", when).add("then", then).add("worstCase", worst);
    json.add("calls", unlimited ? std::nullopt : std::optional(calls));
    return json.add("seconds", unlimited ? std::nullopt : std::optional(secondsJson(time))).add("timeline", timeline);
}

Course courseOf(const Policy& policy, const Condition& condition, const Surroundings& around) {
    const bool retryable = condition.writtenName.isEmpty() || condition.name == RemoteFault;
    const Path attempt = attemptUnder(retryable ? around.stepRetry : RetrySchedule{});
    return courseAlong(whenText(condition),
                       Walk(policy, attempt.calls, around.recovery).from(condition.action.id, attempt));
}

Course courseWithoutPolicy(const RetrySchedule& stepRetry, const QString& ending) {
    Path path;
    path.calls.retry({}, stepRetry, "step");
    if (stepRetry.count > 0)
        path.sentences << Text::tr("If it may pass, retry %1.").arg(scheduleText(stepRetry));
    addNext(path.sentences, ending);
    return courseAlong(Text::tr("A fault that no policy takes"), path);
}

RawJson secondsJson(Duration duration) {
    return {QByteArray::number(double(duration.count()) / 1000, 'f', QLocale::FloatingPointShortest)};
}

} // namespace redrive::engine::policies
