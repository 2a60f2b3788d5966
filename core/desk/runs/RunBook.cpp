#include "core/desk/runs/RunBook.h"

#include "core/desk/Journal.h"
#include "core/desk/index/Index.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

/// The edited fields before and after, or else the case's state.
std::pair<QString, QString> beforeAndAfter(Index& index, const Run& run, const StoredItem& item) {
    const Case& subject = index.cases()[item.ref];
    if (run.edits.empty() || item.basis == 0) {
        const bool restored = item.action == Action::Restore;
        return {nameOf(restored ? CaseState::Dismissed : CaseState::Open), nameOf(subject.state(index.now()))};
    }
    Case basis = subject;
    basis.lastAttempt = item.basis;
    QStringList before;
    QStringList after;
    const Result<EditedPayload> edited = applyEdits(rulesOf(run.queue).payload(index, basis), run.edits);
    for (const FieldChange& change : edited ? edited->changes : std::vector<FieldChange>{}) {
        before << change.field + ": " + (change.before.isEmpty() ? Text::tr("(absent)") : change.before);
        after << change.field + ": " + (change.after.isEmpty() ? Text::tr("(absent)") : change.after);
    }
    return {before.join('\n'), after.join('\n')};
}

} // namespace

RunBook::RunBook(Index& index, const Run& run) : m_index(index), m_run(run), m_store(index.database()) {
    index.touch();
}

void RunBook::hold(const StoredItem& item) {
    if (m_index.cases()[item.ref].heldBy != RunId::None)
        return;
    m_index.cases().mark(item.ref, [&](Case& subject) {
        subject.heldBy = m_run.id;
        if (item.editedLook != Print::None && !subject.isInDoubt()) {
            subject.editedLook = item.editedLook;
            subject.editedTarget = item.editedTarget;
        }
    });
}

void RunBook::letGo(Case& subject) const {
    if (subject.heldBy != m_run.id)
        return;
    subject.heldBy = RunId::None;
    if (!subject.isInDoubt())
        subject.editedLook = Print::None;
}

void RunBook::doubt(StoredItem item, const QString& note) {
    item.outcome = Outcome::Unknown;
    item.note = note;
    m_index.items().save(item);
    m_index.cases().mark(item.ref, [&](Case& subject) {
        subject.doubtItem = item.id;
        subject.doubtAttempt = item.basis;
        subject.doubtAt = m_index.now();
    });
}

void RunBook::putBack(StoredItem item) {
    item.outcome = m_index.cases()[item.ref].doubtItem == item.id ? Outcome::Unknown : Outcome::Waiting;
    m_index.items().save(item);
}

void RunBook::conclude(StoredItem item, const Conclusion& conclusion) {
    item.outcome = conclusion.outcome;
    item.note = conclusion.note;
    m_index.items().save(item);
    m_index.cases().mark(item.ref, [&](Case& subject) {
        if (item.action == Action::Dismiss || item.action == Action::Restore)
            subject.dismissedAt = item.action == Action::Dismiss ? std::optional(m_index.now()) : std::nullopt;
        else if (conclusion.outcome == Outcome::Succeeded && subject.standing == Standing::Open &&
                 !rulesOf(m_run.queue).bulk())
            subject.confirmedAt = m_index.now();
        if (subject.doubtItem == item.id || subject.heldBy == m_run.id)
            subject.doubtItem = ItemId::None;
        letGo(subject);
    });
    recordItem(item, nameOf(item.outcome));
}

void RunBook::skip(StoredItem item, Reason reason) {
    const Case& subject = m_index.cases()[item.ref];
    const bool wasPlanned = item.id != ItemId::None;
    item.reason = reason;
    item.outcome = Outcome::NotSent;
    item.note = explain(reason, subject, m_index.server(), m_index.now());
    if (const std::optional<Run> holder = reason == Reason::HeldByRun ? m_store.find(subject.heldBy) : std::nullopt)
        item.note = Text::tr("%1 holds it in run %2.").arg(holder->user, QString::number(qint64(holder->id)));
    if (wasPlanned) {
        m_index.items().save(item);
        m_index.cases().mark(item.ref, [&](Case& changed) { letGo(changed); });
    } else {
        m_index.items().add(item);
    }
    // What the preview already showed as not ready stands in the run alone.
    if (wasPlanned || reason == Reason::HeldByRun)
        recordItem(item, reason == Reason::HeldByRun ? "refused" : nameOf(Outcome::NotSent));
}

void RunBook::stop(RunState state, const QString& user) {
    if (!m_run.canBecome(state))
        return;
    m_store.setState(m_run.id, state, state == RunState::Paused ? Text::tr("%1 paused it.").arg(user) : QString());
    if (m_index.runLocks().take(m_run.id))
        windUp();
}

void RunBook::windUp() {
    if (m_store.stateOf(m_run.id) == RunState::Running) {
        m_store.setState(m_run.id, RunState::Interrupted, Text::tr("Redrive stopped while this run was being sent."));
        recordRun("interrupt-run");
    }
    const RunState state = m_store.stateOf(m_run.id);
    const bool over = state == RunState::Cancelled || state == RunState::Finished;
    m_index.items().forEachUnfinished(m_run.id, [&](StoredItem item) {
        if (item.outcome == Outcome::Sent) {
            item.note = Text::tr("Redrive stopped before the answer came.");
            doubt(item, item.note);
        }
        if (item.outcome != Outcome::Waiting) {
            recordItem(item, nameOf(Outcome::Unknown));
        } else if (over) {
            item.outcome = Outcome::NotSent;
            item.note = Text::tr("The run was cancelled.");
            m_index.items().save(item);
        }
        if (m_index.cases()[item.ref].heldBy == m_run.id)
            m_index.cases().mark(item.ref, [&](Case& subject) { letGo(subject); });
    });
    m_store.setLive(m_run.id, false, over ? std::optional(m_index.now()) : std::nullopt);
    m_index.runLocks().release(m_run.id);
    settleLateOutcomes(m_index);
}

void RunBook::recordRun(const QString& action, const QString& details, const QString& user) {
    record(m_index, {.user = user.isEmpty() ? m_run.user : user,
                     .action = action,
                     .queue = nameOf(m_run.queue),
                     .run = m_run.id,
                     .reason = m_run.options.reason,
                     .details = QString(m_run.title + ". " + details).trimmed()});
}

void RunBook::recordItem(const StoredItem& item, const QString& outcome) {
    const auto [before, after] = beforeAndAfter(m_index, m_run, item);
    QString details = item.note;
    if (!item.key.isEmpty())
        details +=
            (details.isEmpty() ? "" : " ") + (item.reason == Reason::NewKey ? m_newKeyText : m_keyText).arg(item.key);
    record(m_index, {.user = m_run.user,
                     .action = nameOf(item.action),
                     .ref = item.ref,
                     .run = m_run.id,
                     .reason = m_run.options.reason,
                     .before = before,
                     .after = after,
                     .outcome = outcome,
                     .details = details});
}

void adoptOrphanedRuns(Index& index) {
    RunStore store(index.database());
    for (const RunId id : store.live()) {
        if (index.runLocks().take(id))
            RunBook(index, *store.find(id)).windUp();
    }
}

void settleLateOutcomes(Index& index) {
    RunStore store(index.database());
    std::optional<Run> run;
    for (const StoredItem& item : index.items().unsettled()) {
        const Case& subject = index.cases()[item.ref];
        const std::optional<Conclusion> conclusion = rulesOf(subject.queue).lookUp(index, subject, item);
        if (!conclusion || conclusion->outcome == item.outcome)
            continue;
        if (!run || run->id != item.run)
            run = store.find(item.run);
        RunBook(index, *run).conclude(item, *conclusion);
    }
}

} // namespace redrive::desk
