#include "core/desk/team/Views.h"

#include "core/desk/Desk.h"
#include "core/desk/Filter.h"
#include "core/desk/index/Index.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

QString visitFact(Index& index) {
    return "visit." + index.server().account.user;
}

} // namespace

Result<std::vector<SavedView>> savedViews(Desk& desk) {
    return desk.read([](Index& index) {
        std::vector<SavedView> views;
        for (sql::Rows rows = index.database().select("SELECT * FROM saved_views ORDER BY queue, name"); rows.next();)
            views.push_back({rows.as<Queue>(), rows.text(), rows.text()});
        return views;
    });
}

Result<> saveView(Desk& desk, const SavedView& view) {
    constexpr int Longest = 60;
    const QString name = view.name.simplified();
    if (name.isEmpty() || name.size() > Longest)
        return fail(ErrorCode::InvalidInput, Text::tr("A view's name holds from 1 to %1 characters.").arg(Longest));
    return Filter::parse(view.filter).and_then([&](const Filter&) {
        return desk.write([&](Index& index) {
            index.database().run("INSERT OR REPLACE INTO saved_views VALUES (?, ?, ?)", view.queue, name,
                                 view.filter.trimmed());
            index.touch();
        });
    });
}

Result<> removeView(Desk& desk, Queue queue, const QString& name) {
    return desk.write([&](Index& index) -> Result<> {
        if (index.database().run("DELETE FROM saved_views WHERE queue = ? AND name = ?", queue, name.simplified()) == 0)
            return fail(ErrorCode::NotFound, Text::tr("%1 has no view \"%2\".").arg(titleOf(queue), name));
        index.touch();
        return {};
    });
}

Result<std::optional<Instant>> lastVisit(Desk& desk) {
    return desk.read([](Index& index) {
        const QByteArray stored = index.fact(visitFact(index));
        return stored.isEmpty() ? std::nullopt : std::optional(instantOf(stored.toLongLong()));
    });
}

Result<> recordVisit(Desk& desk) {
    return desk.write([](Index& index) {
        if (const std::optional<Instant> seen = index.syncedAt())
            index.setFact(visitFact(index), QByteArray::number(epochMs(*seen)));
    });
}

QString newSince(Instant visit, const QTimeZone& zone) {
    return "opened>" + timeValue(visit, zone);
}

} // namespace redrive::desk
