#include "core/engine/ledger/Groups.h"

#include "core/domain/Text.h"
#include "core/engine/ledger/Office.h"

namespace redrive::engine {

namespace {

const char* levelCode(GroupLevel level) {
    return level == GroupLevel::Centre ? "center" : "group";
}

Outcome<JsonObject> createAtLevel(Execution& execution, GroupLevel level) {
    const QDate businessDate = execution.scope.businessDate();
    Fields fields(execution.body, levelCode(level));
    const Enrolment enrolment = Enrolment::read(fields, businessDate);
    const QString name = fields.text("name", 100, Fields::Need::Required);
    fields.allow({"staffId"});
    // A centre's dates fail under the group's codes, as in Fineract.
    if (const Outcome<> valid = fields.verdict().and_then([&] { return enrolment.check("group", businessDate); });
        !valid)
        return refuse(valid.error());

    sql::Database& database = execution.database();
    const std::optional<qint64> id =
        database.insert("INSERT INTO client_groups (level, name, external_id, submitted_on, activated_on) "
                        "VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                        level, name, enrolment.externalId, enrolment.submittedOn, enrolment.activatedOn);
    if (!id) {
        const bool sameId =
            !!database.integer("SELECT id FROM client_groups WHERE external_id = ?", enrolment.externalId);
        const QString field = sameId ? "externalId" : "name";
        return refuse(duplicateValue(QString("error.msg.%1.duplicate.%2").arg(levelCode(level), field), field,
                                     sameId ? *enrolment.externalId : name));
    }
    execution.made = {.resourceId = id, .groupId = id};
    return JsonObject().add("officeId", OfficeId).add("groupId", *id).add("resourceId", *id);
}

} // namespace

Outcome<JsonObject> createGroup(Execution& execution) {
    return createAtLevel(execution, GroupLevel::Group);
}

Outcome<JsonObject> createCentre(Execution& execution) {
    return createAtLevel(execution, GroupLevel::Centre);
}

Listing groupListing(GroupLevel level) {
    return Listing("id, external_id, submitted_on, activated_on, name", "client_groups", {}, "id",
                   [](sql::Rows& row) { return describeEnrolled(row, "groupingStatusType").add("name", row.text()); })
        .where("level = ?", level);
}

ApiProblem unknownGroup(GroupLevel level, qint64 id) {
    return unknownId(QString("error.msg.%1.id.invalid").arg(levelCode(level)),
                     level == GroupLevel::Centre ? Text::tr("centre") : Text::tr("group"), id);
}

} // namespace redrive::engine
