#include "ui/models/CaseColumns.h"

#include "ui/models/Session.h"
#include "ui/models/Wording.h"

namespace redrive::ui {

using desk::CaseRow;
using Look = Cell::Look;

namespace {

Cell textOrDash(const QString& text) {
    return text.isEmpty() ? Cell{.text = QStringLiteral("—"), .look = Look::Muted} : Cell{.text = text};
}

Cell amountCell(const CaseRow& row) {
    return textOrDash(row.item.amount ? moneyText(*row.item.amount, row.item.currency) : QString());
}

ColumnOf<CaseRow> textColumn(Heading heading, const desk::CaseText& text) {
    return {std::move(heading), [text](const CaseRow& row) { return textOrDash(text(row.item)); }};
}

ColumnOf<CaseRow> idColumn() {
    return {{.id = "id", .title = Text::tr("Case"), .width = 66},
            [](const CaseRow& row) { return Cell{.text = row.item.id, .look = Look::Muted}; }};
}

ColumnOf<CaseRow> outlookColumn() {
    return {{.id = "outlook", .title = Text::tr("Outlook"), .width = 140}, outlookCell};
}

ColumnOf<CaseRow> ownerColumn() {
    return textColumn({.id = "owner", .title = Text::tr("Owner"), .width = 90, .hidden = true}, &desk::Case::owner);
}

ColumnOf<CaseRow> attemptsColumn() {
    return {{.id = "attempts", .title = Text::tr("Attempts"), .width = 80, .spare = 3, .right = true},
            [](const CaseRow& row) { return Cell{.text = countText(row.item.attempts)}; }};
}

ColumnOf<CaseRow> lastColumn(const Session& session) {
    return {{.id = "last", .title = Text::tr("Last attempt"), .width = 120, .spare = 1},
            [&session](const CaseRow& row) {
                return Cell{.text = shortTime(row.item.lastAt, session), .tip = fullTime(row.item.lastAt, session)};
            }};
}

Columns<CaseRow> failureColumns(const Session& session) {
    using desk::Case;
    return {
        idColumn(),
        textColumn({.id = "command", .title = Text::tr("Command"), .width = 104, .stretch = 3}, &Case::command),
        textColumn({.id = "subject", .title = Text::tr("Subject"), .width = 100, .stretch = 2}, &Case::subject),
        textColumn({.id = "customer", .title = Text::tr("Customer"), .width = 120, .hidden = true}, &Case::customer),
        textColumn({.id = "cause", .title = Text::tr("Cause"), .width = 180, .stretch = 3, .spare = 4},
                   &Case::causeTitle),
        textColumn({.id = "maker", .title = Text::tr("Maker"), .width = 116, .stretch = 1, .spare = 2}, &Case::maker),
        ownerColumn(),
        {{.id = "amount", .title = Text::tr("Amount"), .width = 124, .right = true}, amountCell},
        attemptsColumn(),
        lastColumn(session),
        outlookColumn(),
    };
}

Columns<CaseRow> transactionColumns(const Session& session) {
    Columns<CaseRow> columns = failureColumns(session);
    for (ColumnOf<CaseRow>& each : columns) {
        if (each.heading.id == "command") {
            each.heading.title = Text::tr("Flow and step");
            each.heading.width = 150;
        } else if (each.heading.id == "attempts") {
            each.heading.title = Text::tr("Calls");
        }
    }
    return columns;
}

Columns<CaseRow> jobColumns(const Session& session) {
    return {
        idColumn(),
        textColumn({.id = "subject", .title = Text::tr("Job"), .width = 140, .stretch = 2}, &desk::Case::subject),
        textColumn({.id = "cause", .title = Text::tr("Cause"), .width = 140, .stretch = 3}, &desk::Case::causeTitle),
        ownerColumn(),
        attemptsColumn(),
        lastColumn(session),
        outlookColumn(),
    };
}

Columns<CaseRow> rejectionColumns(const Session& session) {
    using desk::Case;
    auto last = lastColumn(session);
    last.heading.spare = 3;
    return {
        idColumn(),
        textColumn({.id = "command", .title = Text::tr("File"), .width = 130, .stretch = 4, .spare = 1},
                   &Case::command),
        textColumn({.id = "line", .title = Text::tr("Line"), .width = 88}, &Case::subject),
        {{.id = "customer", .title = Text::tr("Bad cell"), .width = 136, .stretch = 2},
         [](const CaseRow& row) {
             return Cell{.text = row.item.customer,
                         .look = row.item.needsEdit ? Look::Marked : Look::Muted,
                         .tone = desk::Tone::Bad};
         }},
        textColumn({.id = "cause", .title = Text::tr("Cause"), .width = 200, .stretch = 2, .spare = 2},
                   &Case::causeTitle),
        ownerColumn(),
        {{.id = "amount", .title = Text::tr("Amount"), .width = 112, .right = true}, amountCell},
        last,
        outlookColumn(),
    };
}

Columns<CaseRow> instructionColumns(const Session& session) {
    using desk::Case;
    auto id = idColumn();
    id.heading.width = 130;
    id.heading.hidden = true;
    auto last = lastColumn(session);
    last.heading.spare = 5;
    const bool onEngine = session.account().kind == client::ServerKind::Engine;
    return {
        id,
        // Ids sort by their dates.
        {{.id = "due", .title = onEngine ? Text::tr("Due") : Text::tr("Run on"), .width = 104},
         [](const CaseRow& row) { return Cell{.text = dateText(row.item.effectiveDate)}; }},
        textColumn({.id = "subject", .title = Text::tr("Instruction"), .width = 170, .stretch = 3}, &Case::subject),
        textColumn({.id = "customer", .title = Text::tr("Customer"), .width = 120, .stretch = 2, .spare = 1},
                   &Case::customer),
        textColumn({.id = "cause", .title = Text::tr("Cause"), .width = 130, .stretch = 2, .spare = 2},
                   &Case::causeTitle),
        ownerColumn(),
        {{.id = "amount", .title = Text::tr("Amount"), .width = 124, .right = true}, amountCell},
        attemptsColumn(),
        last,
        outlookColumn(),
    };
}

/// Two lines a row, so that all that a checker reads is there without a click.
Columns<CaseRow> approvalColumns(const Session& session) {
    auto id = idColumn();
    id.heading.spare = 1;
    return {
        id,
        {{.id = "command", .title = Text::tr("Request"), .width = 280, .stretch = 1},
         [](const CaseRow& row) {
             const desk::Case& item = row.item;
             return Cell{.text = dotted({item.command, item.customer.isEmpty() ? item.subject : item.customer}),
                         .note = row.fields};
         }},
        ownerColumn(),
        {{.id = "amount", .title = Text::tr("Amount"), .width = 128, .right = true}, amountCell},
        {{.id = "opened", .title = Text::tr("Maker, age"), .width = 118},
         [&session](const CaseRow& row) {
             return Cell{.text = row.item.maker,
                         .note = durationText(session.now() - row.item.firstAt),
                         .tip = dotted({row.item.maker, fullTime(row.item.firstAt, session)})};
         }},
        outlookColumn(),
    };
}

} // namespace

Cell outlookCell(const CaseRow& row) {
    Cell cell = pillCell(desk::labelOf(row.outlook), desk::toneOf(row.outlook));
    if (row.state == desk::CaseState::Retrying)
        cell = pillCell(desk::titleOf(row.state), desk::Tone::Info);
    cell.tip = desk::summaryOf(row.outlook);
    return cell;
}

Columns<CaseRow> caseColumns(desk::Queue queue, const Session& session) {
    if (queue == desk::Queue::Transactions)
        return transactionColumns(session);
    if (queue == desk::Queue::Rejections)
        return rejectionColumns(session);
    if (queue == desk::Queue::Approvals)
        return approvalColumns(session);
    if (queue == desk::Queue::Instructions)
        return instructionColumns(session);
    return queue == desk::Queue::Jobs ? jobColumns(session) : failureColumns(session);
}

std::optional<desk::Column> sortKeyOf(const QString& id) {
    using enum desk::Column;
    static const QHash<QString, desk::Column> keys{{"id", Id},
                                                   {"due", Id},
                                                   {"command", Command},
                                                   {"subject", Subject},
                                                   {"customer", Customer},
                                                   {"maker", Maker},
                                                   {"owner", Owner},
                                                   {"cause", Cause},
                                                   {"amount", Amount},
                                                   {"last", LastAttempt},
                                                   {"opened", Opened},
                                                   {"attempts", Attempts},
                                                   {"outlook", Outlook}};
    return keys.contains(id) ? std::optional(keys[id]) : std::nullopt;
}

Columns<desk::Group> groupColumns() {
    using desk::Group;
    return {
        {{.id = "title", .title = Text::tr("Cause"), .width = 260, .stretch = 1},
         [](const Group& group) {
             return Cell{.text = group.title,
                         .look = group.cases > 0 ? Look::Strong : Look::Muted,
                         .note = group.key == group.title ? QString() : group.key,
                         .noteIsCode = true};
         }},
        {{.id = "cases", .title = Text::tr("Cases"), .width = 74, .right = true},
         [](const Group& group) { return Cell{.text = countText(group.cases), .look = Look::Strong}; }},
        {{.id = "amount", .title = Text::tr("Amount"), .width = 152, .right = true},
         [](const Group& group) { return totalsCell(group.amounts); }},
        {{.id = "day", .title = Text::tr("Last 24 h"), .width = 120, .spare = 1},
         [](const Group& group) {
             const int total = std::accumulate(group.lastDay.begin(), group.lastDay.end(), 0);
             return Cell{.text = Text::tr("%1 in the last 24 hours").arg(casesText(total)),
                         .look = Look::Bars,
                         .bars = {group.lastDay.begin(), group.lastDay.end()}};
         }},
        {{.id = "outlook", .title = Text::tr("Outlook"), .width = 140},
         [](const Group& group) {
             return group.cases > 0 ? pillCell(group.outlook(), group.tone())
                                    : pillCell(Text::tr("Cleared"), desk::Tone::Neutral);
         }},
    };
}

} // namespace redrive::ui
