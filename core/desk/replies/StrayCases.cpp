#include "core/desk/replies/StrayCases.h"

#include "core/desk/FeedFollowing.h"
#include "core/desk/index/Index.h"
#include "core/desk/rejections/RejectionCases.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

constexpr QStringView StrayPrefix = u"reply-";

void applyStray(Index& index, const Json& item) {
    CaseBook& cases = index.cases();
    const QString id = StrayPrefix.toString() + item["id"].text();
    const Instant receivedAt = instantFromAnswer(item["receivedAt"]).value_or(Instant{});
    const Case* known = cases.find(Queue::Rejections, id);
    Case subject = known ? *known : cases.blank(Queue::Rejections, id, receivedAt);
    subject.closedAt = instantFromAnswer(item["matchedAt"]);
    subject.standing = subject.closedAt ? Standing::Done : Standing::Open;
    subject.lastAt = subject.closedAt.value_or(receivedAt);
    subject.firstAttempt = item["id"].integer().value_or(0);
    subject.lastAttempt = subject.attempts = subject.failures = 1;
    subject.cause = item["cause"].text();
    subject.causeTitle = *subject.cause == u"reply.unmatched" ? Text::tr("A reply matches no request")
                                                              : Text::tr("A reply contradicts what was done");
    subject.maker = item["source"].text();
    subject.command = Text::tr("Replies from %1").arg(subject.maker);
    subject.subject = Text::tr("Reply %1").arg(item["id"].text());
    subject.customer = item["correlationId"].text().left(40);
    const QStringList words{
        id, subject.command, subject.cause, subject.causeTitle, item["correlationId"].text(), item["preview"].text()};
    const bool isNew = !known || storedRejection(index, subject.ref).kind() == Json::Kind::Missing;
    const CaseRef ref = cases.save(std::move(subject));
    index.database().run("INSERT OR REPLACE INTO rejections VALUES (?, 0, ?)", ref, item.raw().toByteArray());
    if (isNew)
        index.texts().add(ref, words.join('\n'));
}

} // namespace

bool isStrayReply(const Case& subject) {
    return subject.queue == Queue::Rejections && subject.id.startsWith(StrayPrefix);
}

QString pathOfStray(const Case& subject) {
    return "/recovery/replies/" + QString::number(subject.firstAttempt);
}

Result<> syncStrayReplies(Desk& desk) {
    return followChanges(desk, "feed.replies", "/recovery/replies/changes", applyStray);
}

void describeStray(Index& index, const Case& subject, Detail& detail) {
    const Json item = storedRejection(index, subject.ref);
    const QString transaction = item["transactionId"].text();
    detail.requestLine = Text::tr("the reply as it came");
    if (const qsizetype size = item["size"].integer().value_or(0); size > item["preview"].utf8().size())
        detail.payloadBytes = size;
    detail.source = {subject.command, 0, {}, item["reason"].text(), item["preview"].text(), transaction};
    const bool suspected = !transaction.isEmpty() && !subject.closedAt && *subject.cause == u"reply.unmatched";
    detail.timeline.push_back(
        {.at = subject.firstAt,
         .tone = Tone::Bad,
         .title = subject.causeTitle,
         .details = item["reason"].text() +
                    (suspected ? ' ' + Text::tr("It names the record of transaction %1.").arg(transaction) : QString()),
         .user = subject.maker,
         .attempt = 1,
         .status = "error"});
    if (subject.closedAt)
        detail.timeline.push_back({Moment::Kind::ServerChange,
                                   *subject.closedAt,
                                   Tone::Good,
                                   Text::tr("Matched with transaction %1").arg(transaction),
                                   {},
                                   item["matchedBy"].text()});
}

} // namespace redrive::desk
