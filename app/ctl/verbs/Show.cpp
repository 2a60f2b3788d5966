#include "app/ctl/CaseOutput.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/Detail.h"
#include "core/desk/Status.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

QByteArray detailJson(const desk::Detail& detail, const QByteArray& payload) {
    JsonArray attempts;
    JsonArray events;
    for (const desk::Moment& moment : detail.timeline) {
        JsonObject json;
        json.add("at", isoText(moment.at))
            .add("user", moment.user)
            .add("title", moment.title)
            .addPresent("details", moment.details);
        if (moment.kind != desk::Moment::Kind::Attempt) {
            events.add(json);
            continue;
        }
        json.add("id", QString::number(moment.attempt)).add("status", moment.status).addPresent("key", moment.key);
        json.addPresent("answer", moment.answer);
        attempts.add(
            json.addPresent("statusCode", moment.statusCode > 0 ? std::optional(moment.statusCode) : std::nullopt));
    }
    JsonObject json = caseJson(detail.row, attempts);
    if (const std::optional<desk::MessageSource>& source = detail.source) {
        json.add("file", source->file).add("line", source->line).addPresent("column", source->column);
        json.add("reason", source->reason)
            .add("original", source->text)
            .addPresent("transactionId", source->transaction);
    }
    if (detail.row.item.queue == desk::Queue::Transactions) {
        JsonArray steps;
        for (const desk::StepMark& step : detail.steps)
            steps.add(JsonObject().add("name", step.name).add("state", step.state));
        JsonArray relatives;
        for (const desk::Relative& each : detail.relatives)
            relatives.add(JsonObject().add("role", each.role.toLower()).add("id", each.id).add("phase", each.phase));
        json.add("steps", steps).add("relatives", relatives);
        if (const std::optional<Finding>& found = detail.finding)
            json.add("diagnosis", nameOf(found->diagnosis))
                .add("evidence", found->evidence)
                .add("advice", adviceOn(found->diagnosis));
        if (const std::optional<Instant> due = detail.row.item.dueAt)
            json.add("dueAt", isoText(*due));
    }
    return json.add("explanation", detail.explanation)
        .add("request", detail.requestLine)
        .add("payload", QString::fromUtf8(payload))
        .add("events", events)
        .text();
}

void printDetail(const desk::Detail& detail, const QTimeZone& zone) {
    const desk::Case& item = detail.row.item;
    printLine(item.command + (item.subject.isEmpty() ? QString() : " · " + item.subject) +
              (item.amount ? " · " + moneyText(*item.amount, item.currency) : ""));
    printLine(Text::tr("Case %1 · %2").arg(item.id, titleOf(detail.row.state)) +
              (item.maker.isEmpty() ? QString() : Text::tr(" · made by %1").arg(item.maker)) + '\n');
    printLine(labelOf(detail.row.outlook) + ". " + detail.explanation + '\n');
    if (const std::optional<Finding>& found = detail.finding)
        printLine(titleOf(found->diagnosis) + ". " + found->evidence + '\n' + adviceOn(found->diagnosis) + '\n');
    for (const desk::StepMark& step : detail.steps)
        printLine(step.state.leftJustified(step.nested ? 11 : 9) + step.name + "  " + step.summary);
    for (const desk::Relative& each : detail.relatives)
        printLine(Text::tr("%1 %2: %3 at %4").arg(each.role, each.id, each.phase, each.step));
    if (!detail.steps.empty())
        printLine(detail.facts.join(' '));
    QList<QStringList> rows;
    for (const desk::Moment& moment : detail.timeline) {
        const QString code = moment.statusCode > 0 ? QString::number(moment.statusCode) + ' ' : QString();
        rows << QStringList{timeText(moment.at, zone), moment.user, moment.key,
                            code + moment.title + (moment.details.isEmpty() ? "" : ": " + moment.details)};
    }
    printTable({Text::tr("When"), Text::tr("Who"), Text::tr("Key"), Text::tr("What")}, rows);
    QStringList lines = detail.preview.split('\n');
    for (const int line : detail.offendingLines)
        lines[line] += "   ← " + Text::tr("at fault");
    printLine('\n' + detail.requestLine + '\n' + lines.join('\n'));
    if (detail.partial)
        printLine(
            Text::tr("… This is the start of %1 bytes. --json gives them all.").arg(countText(detail.payloadBytes)));
}

Result<Exit> showCase(desk::Desk& desk, const Arguments& arguments) {
    const Result<desk::Detail> detail =
        casesWithIds(desk, queueOf(arguments), {arguments.text("id")}).and_then([&](const desk::CaseRefs& refs) {
            return fetchCaseDetail(desk, refs.front()).and_then([&] { return caseDetail(desk, refs.front()); });
        });
    if (!detail)
        return fail(detail.error());
    const Result<> printed = arguments.has("--json")
                                 ? casePayload(desk, detail->row.item.ref).transform([&](const QByteArray& payload) {
                                       printJson(detailJson(*detail, payload));
                                   })
                                 : desk::status(desk).transform([&](const desk::Status& status) {
                                       printDetail(*detail, status.server.account.timeZone);
                                   });
    return printed.transform([] { return Exit::Done; });
}

} // namespace

Verbs showVerbs() {
    return {deskVerb("show", "Show a case with its attempts and payload",
                     {queueOption(), {"id", "The case", Option::Kind::Required}}, showCase)};
}

} // namespace redrive::ctl
