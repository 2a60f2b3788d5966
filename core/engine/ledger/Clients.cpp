#include "core/engine/ledger/Clients.h"

#include "core/domain/Text.h"
#include "core/engine/ledger/Office.h"

namespace redrive::engine {

Outcome<JsonObject> createClient(Execution& execution) {
    const QDate businessDate = execution.scope.businessDate();
    Fields fields(execution.body, "client");
    const Enrolment enrolment = Enrolment::read(fields, businessDate);
    const QString fullName = fields.text("fullname", 160);
    const Fields::Need parts =
        execution.body["fullname"].utf8().trimmed().isEmpty() ? Fields::Need::Required : Fields::Need::Optional;
    const QString first = fields.text("firstname", 50, parts);
    const QString middle = fields.text("middlename", 50);
    const QString last = fields.text("lastname", 50, parts);
    const QString mobile = fields.text("mobileNo", 50);
    if (fields.id("legalFormId") > 2)
        fields.reject("legalFormId", "is.not.within.expected.range",
                      Text::tr("legalFormId is 1 for a person or 2 for an entity."));
    (void)fields.date("dateOfBirth");
    fields.allow({"emailAddress", "genderId", "clientTypeId", "clientClassificationId", "staffId", "isStaff", "address",
                  "familyMembers", "clientNonPersonDetails"});
    if (const Outcome<> valid =
            fields.verdict().and_then([&] { return enrolment.check(QStringLiteral("clients"), businessDate); });
        !valid)
        return refuse(valid.error());

    const QString name = fullName.isEmpty() ? (first + ' ' + middle + ' ' + last).simplified() : fullName;
    const std::optional<qint64> id = execution.database().insert(
        QStringLiteral("INSERT INTO clients (display_name, first_name, last_name, mobile, external_id, submitted_on, "
                       "activated_on) VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"),
        name, first, last, mobile, enrolment.externalId, enrolment.submittedOn, enrolment.activatedOn);
    if (!id)
        return refuse(duplicateValue("error.msg.client.duplicate.externalId", "externalId", *enrolment.externalId));
    execution.made = {.resourceId = id, .clientId = id};
    return JsonObject()
        .add("officeId", OfficeId)
        .add("clientId", *id)
        .add("resourceId", *id)
        .addPresent("resourceExternalId", enrolment.externalId);
}

Listing clientListing() {
    return {"id, external_id, submitted_on, activated_on, display_name, first_name, last_name, mobile",
            "clients",
            {},
            "id",
            [](sql::Rows& row) {
                JsonObject client = describeEnrolled(row, "clientStatusType");
                client.add("displayName", row.text()).addPresent("firstname", row.text());
                return client.addPresent("lastname", row.text()).addPresent("mobileNo", row.text());
            }};
}

ApiProblem unknownClient(qint64 id, const QString& field) {
    return unknownId("error.msg.client.id.invalid", Text::tr("client"), id, field);
}

} // namespace redrive::engine
