#include "core/engine/replies/Reply.h"

#include "core/domain/Json.h"
#include "core/domain/Text.h"

#include <QRegularExpression>

namespace redrive::engine::replies {

namespace {

constexpr qsizetype LongestMessage = 1000;

/// Empty for bytes that are not text.
QString plainText(QByteArrayView bytes) {
    static const QRegularExpression control(R"([\x00-\x08\x0e-\x1f\x{fffd}])");
    const QString text =
        QString::fromUtf8(bytes.first(std::min(bytes.size(), 4 * LongestMessage))).left(LongestMessage);
    return text.count(control) * 10 > text.size() ? QString{} : QString(text).replace(control, " ").trimmed();
}

QString wordsIn(const Json& body) {
    for (const Json& words : {body["message"], body["errorMessage"], body["error"], body["error"]["message"]}) {
        if (!words.utf8().isEmpty())
            return plainText(words.utf8());
    }
    return {};
}

Meaning readObject(const Json& body, Reply::Route route) {
    using enum Meaning::Kind;
    const QString status = plainText(body["status"].utf8()).toUpper();
    const QString words = wordsIn(body);
    const bool stated = body["status"].hasValue();
    if (route == Reply::Route::ErrorTopic && status == u"COMPLETED")
        return {.message = words, .flaw = Text::tr("it says COMPLETED, on the error topic")};
    if (route == Reply::Route::ErrorTopic || status == u"ERROR")
        return {Error, words};
    if (status == u"COMPLETED" || (route == Reply::Route::CompletedTopic && !stated))
        return {Completed, words};
    if (status == u"NEW" || status == u"IN_PROGRESS")
        return {status == u"NEW" ? NotStarted : InProgress, words};
    return {.message = words,
            .flaw = stated ? Text::tr("its status \"%1\" is neither COMPLETED nor ERROR").arg(status.left(60))
                           : Text::tr("it has no \"status\"")};
}

} // namespace

QString Reply::origin() const {
    return (route == Route::Callback        ? Text::tr("from the user %1")
            : route == Route::StatusAddress ? Text::tr("from %1")
                                            : Text::tr("on the topic %1"))
        .arg(source);
}

Meaning meaningOf(const Reply& reply) {
    static const QRegularExpression locking(R"(optimistic[ _.-]?lock)", QRegularExpression::CaseInsensitiveOption);
    const Json body = Json::parseOrMissing(reply.body);
    Meaning meaning =
        body.isObject()
            ? readObject(body, reply.route)
            : Meaning{.message = plainText(body.kind() == Json::Kind::String ? body.utf8() : reply.body),
                      .flaw = reply.body.isEmpty() ? Text::tr("it is empty") : Text::tr("it is not a JSON object")};
    meaning.conflict = meaning.kind != Meaning::Kind::Completed && meaning.message.contains(locking);
    return meaning;
}

QString correlationIdIn(QByteArrayView header) {
    static const QRegularExpression unprintable("[^ -~]");
    const QByteArray start = header.first(std::min<qsizetype>(header.size(), 200)).toByteArray();
    return QString::fromLatin1(start.contains('\0') ? start.toHex() : start.trimmed()).replace(unprintable, "?");
}

} // namespace redrive::engine::replies
