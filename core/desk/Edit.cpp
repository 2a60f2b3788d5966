#include "core/desk/Edit.h"

#include "core/domain/Amount.h"
#include "core/domain/Json.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"
#include "core/domain/Time.h"

namespace redrive::desk {

namespace {

auto badEdit(const QString& message) {
    return fail(ErrorCode::InvalidInput, message);
}

Json childNamed(const Json& parent, const QString& name) {
    if (!parent.isArray())
        return parent[name.toUtf8()];
    bool isPosition = false;
    const size_t position = name.toUInt(&isPosition);
    const std::vector<Json> items = parent.children();
    return isPosition && position < items.size() ? items[position] : Json{};
}

/// The object or array that holds a dotted field, and the field's own name.
std::pair<Json, QString> locate(const Json& root, const QString& field) {
    if (root[field.toUtf8()].kind() != Json::Kind::Missing)
        return {root, field};
    QStringList names = field.split('.');
    const QString last = names.takeLast();
    Json parent = root;
    for (const QString& name : names)
        parent = childNamed(parent, name);
    return {parent, last};
}

Result<QByteArray> literalFor(const Json& old, const Edit& edit) {
    const Json typed = Json::parseOrMissing(edit.value->trimmed().toUtf8());
    // A new field is what its text looks like.
    if (old.kind() == Json::Kind::String || (!old.hasValue() && typed.kind() == Json::Kind::Missing))
        return jsonText(*edit.value);
    if (!old.hasValue() || typed.kind() == old.kind())
        return typed.raw().toByteArray();
    const QString wanted = old.kind() == Json::Kind::Number ? Text::tr("a number such as 1234.50")
                           : old.kind() == Json::Kind::Bool ? Text::tr("true or false")
                                                            : Text::tr("JSON of the same kind");
    return badEdit(Text::tr("%1 takes %2, not \"%3\".").arg(edit.field, wanted, edit.value->left(60)));
}

qsizetype endOf(const Json& value) {
    return value.offset() + value.raw().size();
}

/// Takes the member out with one of its commas.
void removeChild(QByteArray& payload, const Json& parent, const Json& child) {
    const std::vector<Json> siblings = parent.children();
    const auto self = std::ranges::find(siblings, child.offset(), &Json::offset);
    const qsizetype from = self == siblings.begin() ? parent.offset() + 1 : endOf(*std::prev(self));
    const qsizetype to =
        self == siblings.begin() && siblings.size() > 1 ? payload.indexOf(',', endOf(child)) + 1 : endOf(child);
    payload.remove(from, to - from);
}

Result<FieldChange> applyEdit(QByteArray& payload, const Edit& edit) {
    const Json root = Json::parseOrMissing(payload);
    if (!root.isObject())
        return badEdit(Text::tr("The payload is not a JSON object, so it has no fields to edit."));
    if (edit.field.contains("password", Qt::CaseInsensitive))
        return badEdit(Text::tr("Passwords are never stored, so they cannot be edited here."));
    const auto [parent, name] = locate(root, edit.field);
    const Json old = childNamed(parent, name);
    const bool exists = old.kind() != Json::Kind::Missing;
    if (name.isEmpty() || (!exists && (!parent.isObject() || !edit.value)))
        return badEdit(Text::tr("The payload has no field \"%1\".").arg(edit.field));
    FieldChange change{edit.field, QString::fromUtf8(old.raw())};
    if (!edit.value) {
        removeChild(payload, parent, old);
        return change;
    }
    const Result<QByteArray> literal = literalFor(old, edit);
    if (!literal)
        return fail(literal.error());
    change.after = QString::fromUtf8(*literal);
    const std::vector<Json> siblings = parent.children();
    if (exists)
        payload.replace(old.offset(), old.raw().size(), *literal);
    else if (siblings.empty())
        payload.insert(parent.offset() + 1, QByteArray(jsonText(name) + ':' + *literal));
    else
        payload.insert(endOf(siblings.back()), QByteArray(',' + jsonText(name) + ':' + *literal));
    return change;
}

Result<> checkReadable(const Json& root, const QString& field) {
    const Json value = root[field.toUtf8()];
    const QString locale = root["locale"].text();
    const auto naming = [&](const Error& error) { return Error{error.code, field + ": " + error.message}; };
    if (value.hasValue() && field.endsWith("Date") && root["dateFormat"].hasValue())
        return dateFromRequest(value, root["dateFormat"].text(), locale)
            .transform([](QDate) {})
            .transform_error(naming);
    if (value.hasValue() && std::ranges::contains(AmountFields, field))
        return Amount::fromRequest(value, locale).transform([](Amount) {}).transform_error(naming);
    return {};
}

} // namespace

Result<EditedPayload> applyEdits(const QByteArray& payload, const Edits& edits) {
    EditedPayload edited{payload};
    for (const Edit& edit : edits) {
        const Result<FieldChange> change = applyEdit(edited.payload, edit);
        if (!change)
            return fail(change.error());
        if (change->before != change->after)
            edited.changes.push_back(*change);
    }
    // After all edits, since one of them may change the date format.
    const Json root = Json::parseOrMissing(edited.payload);
    for (const Edit& edit : edits) {
        if (const Result<> readable = checkReadable(root, edit.field); !readable)
            return fail(readable.error());
    }
    return edited;
}

} // namespace redrive::desk
