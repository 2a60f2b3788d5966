#include "core/desk/team/Handover.h"

#include "core/desk/Desk.h"
#include "core/desk/Journal.h"
#include "core/desk/Status.h"
#include "core/desk/controls/ServerChanges.h"
#include "core/desk/index/Index.h"
#include "core/desk/runs/RunStore.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

constexpr auto HandoverFact = "handover";

/// A time at which a case moved, and the figure that counts such moves.
using Move = std::pair<Instant, int Balance::*>;
using Moves = std::vector<Move>;

/// A case keeps only its latest dismissal; the journal has them all.
std::unordered_map<CaseRef, Moves> dismissalsAndRestorings(Index& index) {
    std::unordered_map<CaseRef, Moves> moves;
    sql::Rows rows = wholeJournal(index).select(
        "SELECT case_ref, at, action = ? FROM journal WHERE action IN (?, ?) AND outcome = ? ORDER BY id",
        nameOf(Action::Restore), nameOf(Action::Restore), nameOf(Action::Dismiss), nameOf(Outcome::Succeeded));
    while (rows.next()) {
        Moves& ofCase = moves[rows.as<CaseRef>()];
        ofCase.push_back({rows.instant(), rows.boolean() ? &Balance::reopened : &Balance::dismissed});
    }
    return moves;
}

Balance balanceOf(const Case& subject, const Moves& byOperators, Instant since, Instant now) {
    Balance balance;
    bool isOpen = false;
    Instant reached = subject.firstAt;
    const auto move = [&](Instant at, int Balance::* figure) {
        const bool opens = figure == &Balance::fresh || figure == &Balance::reopened;
        if (std::exchange(isOpen, opens) == opens)
            return;
        // The server's clock and the desk's may disagree about the order.
        reached = std::max(reached, at);
        if (reached > since)
            ++(balance.*figure);
        else
            balance.opening = opens ? 1 : 0;
    };
    move(subject.firstAt, &Balance::fresh);
    for (const auto& [at, figure] : byOperators)
        move(at, figure);
    const CaseState state = subject.state(now);
    if (isClosed(state)) {
        move(subject.endedAt().value_or(subject.lastAt),
             state == CaseState::Resolved ? &Balance::resolved : &Balance::dismissed);
        return balance;
    }
    move(subject.lastAt, &Balance::reopened);
    balance.closing = 1;
    if (subject.amount)
        balance.heldUp[subject.currency] = *subject.amount;
    return balance;
}

using Lines = std::map<std::pair<Queue, QString>, HandoverLine>;

void addTo(Lines& lines, Queue queue, const QString& key, const QString& title, const Balance& balance) {
    lines.try_emplace({queue, key}, HandoverLine{queue, key, title}).first->second.balance += balance;
}

std::vector<HandoverLine> largestFirst(const Lines& lines) {
    std::vector<HandoverLine> sorted;
    sorted.reserve(lines.size());
    for (const auto& [key, line] : lines)
        sorted.push_back(line);
    std::ranges::stable_sort(sorted, std::greater{}, [](const HandoverLine& line) { return line.balance.closing; });
    return sorted;
}

std::vector<HandoverNote> notesToPassOn(Index& index, const Lines& causes, Instant since) {
    std::vector<HandoverNote> notes;
    for (const Note& note : allNotes(index)) {
        const Topic& topic = note.topic;
        QStringList about{titleOf(topic.queue)};
        bool isOpen = false;
        if (topic.ref != CaseRef::None) {
            const Case& subject = index.cases()[topic.ref];
            about << Text::tr("case %1").arg(subject.id) << subject.subject;
            isOpen = subject.isListed(index.now()) && !isClosed(subject.state(index.now()));
        } else if (const auto line = causes.find({topic.queue, topic.cause}); line != causes.end()) {
            about << line->second.title;
            isOpen = line->second.balance.closing > 0;
        } else {
            about << topic.cause;
        }
        about.removeAll(QString());
        if (isOpen || note.at > since)
            notes.push_back({note, about.join(" · ")});
    }
    return notes;
}

Instant startOfShift(Index& index) {
    const QByteArray last = index.fact(HandoverFact);
    return last.isEmpty() ? index.now() - std::chrono::hours(8) : instantOf(last.toLongLong());
}

} // namespace

Balance& Balance::operator+=(const Balance& other) {
    for (int Balance::* figure : {&Balance::opening, &Balance::fresh, &Balance::reopened, &Balance::resolved,
                                  &Balance::dismissed, &Balance::closing})
        this->*figure += other.*figure;
    for (const auto& [currency, amount] : other.heldUp.asKeyValueRange())
        heldUp[currency] += amount;
    return *this;
}

Result<Handover> makeHandover(Desk& desk, std::optional<Instant> since) {
    return desk.read([&](Index& index) -> Result<Handover> {
        const Instant now = index.now();
        if (since > now)
            return fail(ErrorCode::InvalidInput, Text::tr("A handover cannot start in the future."));
        const client::Server& server = index.server();
        Handover handover{since.value_or(startOfShift(index)),
                          now,
                          server.account.timeZone,
                          serverTitle(desk.options().connection, server.account),
                          server.account.user,
                          server.settings.businessDate};
        const std::unordered_map<CaseRef, Moves> moves = dismissalsAndRestorings(index);
        const Moves none;
        const QString unassigned = Text::tr("Unassigned");
        Lines causes;
        Lines owners;
        for (const Case& each : index.cases().all()) {
            if (!each.isListed(now))
                continue;
            const auto own = moves.find(each.ref);
            const Balance balance = balanceOf(each, own == moves.end() ? none : own->second, handover.since, now);
            if (balance.figures() == Balance().figures())
                continue;
            handover.total += balance;
            addTo(causes, each.queue, each.cause, each.causeTitle, balance);
            addTo(owners, {}, each.owner, each.owner.isEmpty() ? unassigned : each.owner, balance);
        }
        handover.byCause = largestFirst(causes);
        handover.byOwner = largestFirst(owners);
        handover.notes = notesToPassOn(index, causes, handover.since);
        handover.runs = RunStore(index.database()).all();
        std::erase_if(handover.runs,
                      [&](const Run& run) { return run.isOver() && run.endedAt.value_or(now) <= handover.since; });
        handover.changes = changesBetween(index, handover.since + Duration(1), now);
        return handover;
    });
}

void noteHandover(Index& index, Instant at) {
    index.setFact(HandoverFact, QByteArray::number(std::max(epochMs(at), index.fact(HandoverFact).toLongLong())));
}

Result<> recordHandover(Desk& desk, const Handover& handover) {
    return desk.write([&](Index& index) {
        noteHandover(index, handover.until);
        record(index, {.action = HandoverAction,
                       .before = Text::tr("%1 open").arg(countText(handover.total.opening)),
                       .after = Text::tr("%1 open").arg(countText(handover.total.closing)),
                       .details = Text::tr("From %1 to %2.").arg(isoText(handover.since), isoText(handover.until))});
    });
}

} // namespace redrive::desk
