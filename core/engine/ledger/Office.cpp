#include "core/engine/ledger/Office.h"

#include "core/domain/Text.h"
#include "core/engine/store/Listing.h"

namespace redrive::engine {

Outcome<> requireOffice(qint64 id, const QString& field) {
    if (id == OfficeId)
        return {};
    return refuse(ApiError::notFound(unknownId("error.msg.office.id.invalid", Text::tr("office"), id, field)));
}

QString accountNumber(qint64 id) {
    return QString::number(id).rightJustified(9, '0');
}

JsonObject enumValue(int id, const QString& code, const QString& value) {
    return JsonObject().add("id", id).add("code", code).add("value", value);
}

Enrolment Enrolment::read(Fields& fields, QDate businessDate) {
    Enrolment enrolment{fields.id("officeId"), readExternalId(fields), fields.date("submittedOnDate")};
    if (fields.flag("active", Fields::Need::Required) == true)
        enrolment.activatedOn = fields.date("activationDate", Fields::Need::Required);
    else
        fields.allow({"activationDate"});
    if (!enrolment.submittedOn.isValid())
        enrolment.submittedOn = businessDate;
    if (enrolment.activatedOn.isValid())
        enrolment.submittedOn = std::min(enrolment.submittedOn, enrolment.activatedOn);
    return enrolment;
}

Outcome<> Enrolment::check(const QString& entity, QDate businessDate) const {
    if (Outcome<> office = requireOffice(officeId); !office)
        return office;
    std::vector<ApiProblem> problems;
    for (const auto& [field, date] : {std::pair{"submittedOnDate", submittedOn}, {"activationDate", activatedOn}}) {
        if (date > businessDate)
            problems.push_back(
                futureDate(QString("error.msg.%1.%2.in.the.future").arg(entity, field), field, date, businessDate));
    }
    if (problems.empty())
        return {};
    return refuse(ApiError::validation(problems));
}

JsonObject describeEnrolled(sql::Rows& row, const QString& statusType) {
    const qint64 id = row.integer();
    JsonObject json =
        JsonObject().add("id", id).add("accountNo", accountNumber(id)).addPresent("externalId", row.text());
    const QDate submitted = row.date();
    const std::optional<JsonArray> activated = optionalDate(row.date());
    return json
        .add("status", activated ? enumValue(300, statusType + ".active", "Active")
                                 : enumValue(100, statusType + ".pending", "Pending"))
        .add("active", activated.has_value())
        .addPresent("activationDate", activated)
        .add("officeId", OfficeId)
        .add("officeName", OfficeName)
        .add("timeline",
             JsonObject().add("submittedOnDate", dateArray(submitted)).addPresent("activatedOnDate", activated));
}

std::optional<QString> readExternalId(Fields& fields) {
    const QString id = fields.text("externalId", 100);
    return id.isEmpty() ? std::nullopt : std::optional(id);
}

ApiError duplicateValue(const QString& code, const QString& field, const QString& value) {
    return ApiError::plain(403, {code, Text::tr("The %1 %2 is already in use.").arg(field, value), field, {value}});
}

} // namespace redrive::engine
