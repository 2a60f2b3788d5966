#include "core/engine/replies/ReplyViews.h"

#include "core/engine/replies/Strays.h"

namespace redrive::engine::replies {

namespace {

const QString ReplyColumns =
    QStringLiteral("id, correlation_id, source, route, received_at, transaction_id, cause, reason, "
                   "matched_by, matched_at, length(body), substr(body, 1, 16384)");

JsonObject replyInRow(sql::Rows& row) {
    constexpr std::array Routes{"callback", "completed-topic", "error-topic", "status-address"};
    JsonObject item;
    item.add("id", row.integer()).add("correlationId", row.text()).add("source", row.text());
    item.add("route", Routes.at(row.number())).add("receivedAt", row.integer());
    item.addPresent("transactionId", row.optionalInteger())
        .addPresent("cause", row.text())
        .addPresent("reason", row.text());
    item.addPresent("matchedBy", row.text()).addPresent("matchedAt", row.optionalInteger()).add("size", row.integer());
    return item.add("preview", QString::fromUtf8(row.bytes()));
}

Listing replyListing(const QString& order) {
    return {ReplyColumns, "replies", {}, order, replyInRow};
}

} // namespace

QByteArray describeWaits(sql::Database& database, qint64 transaction) {
    constexpr std::array Stages{"unsent", "sending", "awaiting", "asking", "probing", "overdue", "rechecking", "taken"};
    JsonArray waits;
    for (const ReplyWait& wait : waitsOf(database, transaction)) {
        JsonObject item;
        item.add("correlationId", wait.correlationId)
            .add("step", wait.step)
            .add("stage", Stages.at(size_t(wait.stage)));
        item.add("openedAt", epochMs(wait.openedAt)).addPresent("suspectedReply", wait.suspect);
        if (wait.position)
            item.add("partition", wait.position->partition).add("offset", wait.position->offset);
        const auto replies = replyListing("id").where("wait_id = ?", wait.id).page(database, {.counted = false});
        waits.add(item.add("replies", RawJson{replies.value_or("[]")}));
    }
    return waits.text();
}

Outcome<QByteArray> describeReply(sql::Database& database, qint64 id) {
    std::optional<JsonObject> item = replyListing("id").where("id = ?", id).first(database);
    if (!item)
        return refuse(unknownReply(id));
    return item->add("bytes", findReply(database, id).value().body.toBase64()).text();
}

Listing strayListing() {
    return replyListing("id DESC").where("wait_id IS NULL");
}

Feed strayFeed() {
    return {"replies", ReplyColumns, "substr(body, 1, 16384)", replyInRow, ReplyChanges};
}

} // namespace redrive::engine::replies
