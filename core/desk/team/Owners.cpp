#include "core/desk/team/Owners.h"

#include "core/desk/Desk.h"
#include "core/desk/Filter.h"
#include "core/desk/Journal.h"
#include "core/desk/index/Index.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

/// A filter ignores case, so one owner keeps one spelling.
Result<QString> ownerNamed(Index& index, const QString& typed) {
    constexpr int Longest = 100;
    const QString name = typed.simplified();
    if (name.size() > Longest)
        return fail(ErrorCode::InvalidInput, Text::tr("An owner's name can be up to %1 characters long.").arg(Longest));
    if (name.isEmpty() || name.compare("none", Qt::CaseInsensitive) == 0)
        return QString();
    const std::deque<Case>& all = index.cases().all();
    const auto known = std::ranges::find_if(
        all, [&](const Case& each) { return each.owner->compare(name, Qt::CaseInsensitive) == 0; });
    return known == all.end() ? name : known->owner;
}

QString storedOwner(Index& index, Queue queue, const QString& cause) {
    sql::Rows rows =
        index.database().select("SELECT owner FROM cause_owners WHERE queue = ? AND cause = ?", queue, cause);
    return rows.next() ? rows.text() : QString();
}

/// Gives `to` the open cases of a cause that `from` or nobody owns.
int handOn(Index& index, Queue queue, const QString& cause, const QString& from, const QString& to) {
    const Instant now = index.now();
    int moved = 0;
    for (const Case& each : index.cases().all()) {
        if (each.queue != queue || each.owner == to || (!each.owner.isEmpty() && each.owner != from) ||
            each.cause != cause || !each.isListed(now) || isClosed(each.state(now)))
            continue;
        index.cases().change(each.ref, [&](Case& changed) { changed.owner = to; });
        ++moved;
    }
    return moved;
}

} // namespace

Result<int> assignCases(Desk& desk, const CaseRefs& refs, const QString& owner) {
    return desk.write([&](Index& index) {
        return ownerNamed(index, owner).transform([&](const QString& name) {
            int moved = 0;
            for (const CaseRef ref : refs) {
                const QString before = index.cases()[ref].owner;
                if (before == name)
                    continue;
                index.cases().change(ref, [&](Case& changed) { changed.owner = name; });
                record(index, {.action = AssignAction, .ref = ref, .before = before, .after = name});
                ++moved;
            }
            return moved;
        });
    });
}

Result<int> assignCause(Desk& desk, Queue queue, const QString& cause, const QString& owner) {
    return desk.write([&](Index& index) {
        return checkCause(index, queue, cause)
            .and_then([&] { return ownerNamed(index, owner); })
            .transform([&](const QString& name) {
                record(index, {.action = AssignAction,
                               .queue = nameOf(queue),
                               .before = storedOwner(index, queue, cause),
                               .after = name,
                               .details = termText("cause", cause)});
                return setOwnerOfCause(index, queue, cause, name);
            });
    });
}

Result<QStringList> knownOwners(Desk& desk) {
    return desk.read([](Index& index) {
        QSet<QString> names;
        for (const Case& each : index.cases().all()) {
            if (!each.owner.isEmpty())
                names.insert(each.owner);
        }
        const QString& user = index.server().account.user;
        names.remove(user);
        QStringList others = names.values();
        others.sort(Qt::CaseInsensitive);
        return QStringList{user} + others;
    });
}

int setOwnerOfCause(Index& index, Queue queue, const QString& cause, const QString& owner) {
    const QString before = storedOwner(index, queue, cause);
    index.database().run("INSERT OR REPLACE INTO cause_owners VALUES (?, ?, ?)", queue, cause, owner);
    return handOn(index, queue, cause, before, owner);
}

void giveCasesToCauseOwners(Index& index) {
    for (sql::Rows rows = index.database().select("SELECT * FROM cause_owners WHERE owner <> ''"); rows.next();) {
        const auto queue = rows.as<Queue>();
        const QString cause = rows.text();
        handOn(index, queue, cause, {}, rows.text());
    }
}

Result<> checkCause(Index& index, Queue queue, const QString& cause) {
    if (std::ranges::any_of(index.cases().all(),
                            [&](const Case& each) { return each.queue == queue && each.cause == cause; }))
        return {};
    return fail(ErrorCode::NotFound, Text::tr("No case in %1 has the cause \"%2\".").arg(titleOf(queue), cause));
}

} // namespace redrive::desk
