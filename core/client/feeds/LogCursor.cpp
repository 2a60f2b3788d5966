#include "core/client/feeds/LogCursor.h"

#include "core/domain/Json.h"
#include "core/domain/JsonWriter.h"

namespace redrive::client {

using namespace std::chrono_literals;

namespace {

/// Fineract 1.11 records a failure between its own three attempts, each of which can wait a minute for a lock.
constexpr Duration FailureSettlesIn = 5min;
/// A batch in an enclosing transaction commits its rows only at its end.
constexpr Duration GapSettlesIn = 6h;
/// A burst of young failures is watched for this many tails at most.
constexpr qint64 LongestTails = 10;
constexpr size_t MaxGaps = 2000;

bool isFailure(Mark mark) {
    return statusOf(mark) == CommandStatus::Error;
}

std::vector<qint64> numbersIn(const Json& array) {
    std::vector<qint64> numbers;
    for (const Json& number : array.children())
        numbers.push_back(number.integer().value_or(0));
    return numbers;
}

} // namespace

std::optional<LogCursor> LogCursor::parse(const QByteArray& bytes) {
    const Json json = Json::parseOrMissing(bytes);
    if (!json["watched"].isArray())
        return std::nullopt;
    const auto number = [&](const char* name) { return json[name].integer().value_or(0); };
    LogCursor cursor{
        FeedKind(number("feed")), int(number("windowDays")), number("routes"),   number("start"),
        number("after"),          number("failuresAbove"),   number("anchorId"), instantOf(number("anchorMadeAt"))};
    const std::vector<qint64> watched = numbersIn(json["watched"]);
    for (size_t at = 0; at + 2 < watched.size(); at += 3)
        cursor.watched[watched[at]] = {Mark(watched[at + 1]), instantOf(watched[at + 2])};
    const std::vector<qint64> gaps = numbersIn(json["gaps"]);
    for (size_t at = 0; at + 2 < gaps.size(); at += 3)
        cursor.gaps.push_back({gaps[at], gaps[at + 1], instantOf(gaps[at + 2])});
    return cursor;
}

QByteArray LogCursor::bytes() const {
    JsonArray watchedTriples;
    for (const auto& [id, row] : watched)
        watchedTriples.add(id).add(row.mark).add(epochMs(row.since));
    JsonArray gapTriples;
    for (const Gap& gap : gaps)
        gapTriples.add(gap.first).add(gap.last).add(epochMs(gap.since));
    return JsonObject()
        .add("feed", int(feed))
        .add("windowDays", windowDays)
        .add("routes", routes)
        .add("start", start)
        .add("after", after)
        .add("failuresAbove", failuresAbove)
        .add("anchorId", anchorId)
        .add("anchorMadeAt", epochMs(anchorMadeAt))
        .add("watched", watchedTriples)
        .add("gaps", gapTriples)
        .text();
}

Glance::Question LogCursor::question() const {
    return {unsettled(), gaps.empty() ? after : gaps.front().first - 1, anchorId};
}

bool LogCursor::isOfAnotherLog(const Glance& glance) const {
    return glance.newestId < anchorId || (glance.anchorMadeAt && glance.anchorMadeAt != anchorMadeAt);
}

bool LogCursor::mayHaveFilledGaps(const Glance& glance) const {
    qint64 expected = after - question().countAbove;
    for (const Gap& gap : gaps)
        expected -= gap.last - gap.first + 1;
    return !gaps.empty() && glance.count != expected;
}

Marks LogCursor::unsettledMarks() const {
    Marks marks;
    for (const auto& [id, row] : watched) {
        if (id > failuresAbove || !isFailure(row.mark))
            marks.emplace_hint(marks.end(), id, row.mark);
    }
    return marks;
}

bool LogCursor::note(const CommandRow& row, Instant now) {
    const bool isNew = row.id > after;
    if (row.id > after + 1)
        gaps.push_back({after + 1, row.id - 1, row.madeAt});
    after = std::max(after, row.id);
    const bool pending = row.status == CommandStatus::AwaitingApproval || row.status == CommandStatus::UnderProcessing;
    if (!pending && row.id > anchorId) {
        anchorId = row.id;
        anchorMadeAt = row.madeAt;
    }
    if (!pending && row.status != CommandStatus::Error) {
        if (!isNew)
            watched.erase(row.id);
        return true;
    }
    const Mark mark = markOf(row);
    Watched& known = watched[row.id];
    if (known.mark == mark)
        return false;
    known = {mark, isNew ? row.checkedAt.value_or(row.madeAt) : now};
    return true;
}

bool LogCursor::fill(qint64 id) {
    const auto gap = std::ranges::lower_bound(gaps, id, {}, &Gap::last);
    if (gap == gaps.end() || gap->first > id)
        return false;
    const Gap before{gap->first, id - 1, gap->since};
    gap->first = id + 1;
    gaps.insert(gap, before);
    std::erase_if(gaps, [](const Gap& rest) { return rest.first > rest.last; });
    return true;
}

void LogCursor::settle(qint64 newestId, qint64 tail, Instant now) {
    const auto isYoung = [&](const Watched& row) { return now - row.since < FailureSettlesIn; };
    const qint64 oldFloor = failuresAbove;
    qint64 floor = std::min(after, newestId - tail);
    for (auto row = watched.upper_bound(std::max(oldFloor, newestId - LongestTails * tail)); row != watched.end();
         ++row) {
        if (isFailure(row->second.mark) && isYoung(row->second))
            floor = std::min(floor, row->first - 1);
    }
    failuresAbove = std::max(oldFloor, floor);
    std::erase_if(watched, [&](const auto& entry) {
        const auto& [id, row] = entry;
        return isFailure(row.mark) && id <= failuresAbove && (id > oldFloor || !isYoung(row));
    });

    std::erase_if(gaps, [&](const Gap& gap) { return gap.last <= newestId - tail && now - gap.since >= GapSettlesIn; });
    if (gaps.size() > MaxGaps)
        gaps.erase(gaps.begin(), gaps.end() - MaxGaps);
}

} // namespace redrive::client
