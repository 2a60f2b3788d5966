#include "core/engine/replies/RecordNames.h"

#include <QRegularExpression>

namespace redrive::engine::replies {

namespace {

constexpr qsizetype MostNames = 200;
constexpr qsizetype LongestName = 200;
constexpr qsizetype BytesSearched = 16 << 10;

bool isNameLike(const QString& value) {
    return !value.isEmpty() && value.size() <= LongestName && !value.contains(QChar::Null);
}

/// A small number could be anything.
bool standsAlone(const QString& value) {
    return value.size() >= 4 || std::ranges::any_of(value, [](QChar each) { return each.isLetter(); });
}

QString withField(QByteArrayView field, const QString& value) {
    return QString::fromUtf8(field).left(60).toLower().remove('_').remove(QChar::Null) + '=' + value;
}

void addWords(const QString& text, QStringList& names) {
    static const QRegularExpression word(R"(\w(?:[\w.-]*\w)?)", QRegularExpression::UseUnicodePropertiesOption);
    for (auto words = word.globalMatch(text.left(BytesSearched)); words.hasNext() && names.size() < MostNames;)
        names << words.next().captured();
}

void addValues(const Json& value, QStringList& names, QStringList& texts) {
    if (names.size() >= MostNames)
        return;
    for (const Json& child : value.children())
        addValues(child, names, texts);
    // An event often carries its payload as a string of more JSON.
    const Json inner = value.utf8().startsWith('{') ? Json::parseOrMissing(value.bytes()) : Json{};
    if (inner.isObject())
        return addValues(inner, names, texts);
    const QString text = value.text();
    if (isNameLike(text))
        names << text << withField(value.name(), text);
    if (text.contains(' '))
        texts << text;
}

} // namespace

QStringList namesOfRecord(const Json& payload, qint64 transaction) {
    // An id such as officeId is shared by many records, so it counts only where there is no better one.
    static const QRegularExpression own(R"(\A(id|uuid|record|(record|external|source)_?id|ref|reference)\z)",
                                        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression other(R"((Id|ID|_id|[Rr]ef|[Rr]eference|[Aa]ccount|No|[Nn]umber)\z)");
    QStringList names;
    for (const QRegularExpression* field : {&own, &other}) {
        for (const Json& member : payload.children()) {
            const QString value = member.text();
            if (names.size() < MostNames && isNameLike(value) && QString::fromUtf8(member.name()).contains(*field)) {
                names << (standsAlone(value) ? value : withField(member.name(), value));
                if (field == &own && !standsAlone(value))
                    names << withField("recordId", value);
            }
        }
        if (!names.isEmpty())
            break;
    }
    names << withField("transactionId", QString::number(transaction));
    names.removeDuplicates();
    return names;
}

QStringList namesInReply(const Reply& reply) {
    QStringList names{reply.correlationId};
    QStringList texts;
    const Json body = Json::parseOrMissing(reply.body);
    if (body.hasValue())
        addValues(body, names, texts);
    else
        texts << QString::fromUtf8(reply.body.left(BytesSearched));
    for (const QString& text : std::as_const(texts))
        addWords(text, names);
    names.removeIf([](const QString& name) { return !isNameLike(name); });
    names.removeDuplicates();
    return names;
}

} // namespace redrive::engine::replies
