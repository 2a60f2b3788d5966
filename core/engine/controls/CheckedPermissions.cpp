#include "core/engine/controls/CheckedPermissions.h"

#include "core/domain/Text.h"
#include "core/engine/commands/Catalog.h"
#include "core/engine/commands/Fields.h"

namespace redrive::engine {

QSet<QString> checkedPermissions(sql::Database& database) {
    QSet<QString> codes;
    for (sql::Rows rows = database.select("SELECT code FROM checked_permissions"); rows.next();)
        codes.insert(rows.text());
    return codes;
}

QByteArray describePermissions(sql::Database& database) {
    const QSet<QString> checked = checkedPermissions(database);
    JsonArray permissions;
    for (const CommandType& type : commandTypes())
        permissions.add(JsonObject()
                            .add("grouping", type.area == CommandType::Area::Ledger ? "portfolio" : "configuration")
                            .add("code", type.permission())
                            .add("entityName", type.entity)
                            .add("actionName", type.action)
                            .add("selected", checked.contains(type.permission())));
    return permissions.text();
}

Outcome<JsonObject> updateCheckedPermissions(Execution& execution) {
    Fields fields(execution.body, "permission");
    const Json permissions = fields.value("permissions", Fields::Need::Required);
    const std::vector<Json> flags = permissions.children();
    if (permissions.hasValue() &&
        (!permissions.isObject() || !std::ranges::all_of(flags, [](const Json& flag) { return !!flag.boolean(); })))
        fields.reject("permissions", "must.be.true.or.false", Text::tr("permissions maps each code to true or false."));
    if (const Outcome<> valid = fields.verdict(); !valid)
        return refuse(valid.error());

    JsonObject changed;
    for (const Json& flag : flags) {
        const QString code = QString::fromUtf8(flag.name()).left(100);
        if (std::ranges::find(commandTypes(), code, &CommandType::permission) == commandTypes().end())
            return refuse(ApiError::notFound({"error.msg.permission.code.invalid",
                                              Text::tr("There is no permission %1.").arg(code),
                                              "permissions",
                                              {code}}));
        if (execution.database().run(*flag.boolean()
                                         ? "INSERT INTO checked_permissions (code) VALUES (?) ON CONFLICT DO NOTHING"
                                         : "DELETE FROM checked_permissions WHERE code = ?",
                                     code))
            changed.add(flag.name(), *flag.boolean());
    }
    return JsonObject().add("changes", changed.isEmpty() ? changed : JsonObject().add("permissions", changed));
}

} // namespace redrive::engine
