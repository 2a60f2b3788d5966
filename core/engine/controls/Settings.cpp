#include "core/engine/controls/Settings.h"

#include "core/domain/Recoverability.h"
#include "core/domain/Text.h"
#include "core/domain/records/Causes.h"
#include "core/engine/commands/Fields.h"
#include "core/engine/controls/Retention.h"
#include "core/engine/instructions/JobRun.h"
#include "core/engine/store/Listing.h"

namespace redrive::engine {

namespace {

struct SettingKind {
    qint64 id;
    const char* name;
    const char* description;
    qint64 least = 0;
    qint64 most = std::numeric_limits<qint64>::max();
};

constexpr std::array<SettingKind, 11> SettingKinds{{
    {1, "maker-checker", "Commands whose permission is flagged wait for a checker."},
    {2, "enable-same-maker-checker", "A maker may check their own command."},
    {3, "enable-business-date", "Dates are judged by the stored business date, not by the calendar."},
    {4, "enable-automatic-cob-date-adjustment", "Setting the business date sets the COB date to the day before."},
    {5, RecoverableCodesSetting, "Comma-separated error codes whose failures free their idempotency key."},
    {6, PartitionSizeSetting, "How many due standing instructions a worker takes at a time.", 1, 100'000},
    {7, ChunkSizeSetting, "How many standing instructions are tried in one transaction.", 1, 50'000},
    {8, WorkersSetting, "How many threads of each engine work on the standing instructions.", 1, 16},
    {9, records::InboundRetriesSetting,
     "How often an inbox with no count of its own retries a file. Disabled is unlimited.", 0, 1'000'000},
    {10, CommandRetentionSetting, "After how many days a successful command loses its body. Its key stays.", 30,
     36'500},
    {11, TransactionRetentionSetting, "After how many days a completed transaction loses its payload and history.", 30,
     36'500},
}};

struct StoredSetting {
    SettingKind kind;
    bool enabled = false;
    qint64 number = 0;
    QDate date;
    QString text;
};

Outcome<StoredSetting> loadSetting(sql::Database& database, qint64 id) {
    if (const auto* kind = std::ranges::find(SettingKinds, id, &SettingKind::id); kind != SettingKinds.end()) {
        sql::Rows row = database.select(
            "SELECT enabled, number_value, date_value, string_value FROM settings WHERE name = ?", kind->name);
        if (row.next())
            return StoredSetting{*kind, row.boolean(), row.integer(), row.date(), row.text()};
    }
    return refuse(ApiError::notFound(unknownId("error.msg.configuration.id.invalid", Text::tr("setting"), id)));
}

} // namespace

Outcome<qint64> settingId(const QString& name) {
    for (const SettingKind& kind : SettingKinds) {
        if (name == kind.name)
            return kind.id;
    }
    return refuse(ApiError::notFound(
        {"error.msg.configuration.property.invalid", Text::tr("There is no setting %1.").arg(name), "name", {name}}));
}

Outcome<QByteArray> describeSetting(sql::Database& database, qint64 id) {
    return loadSetting(database, id).transform([](const StoredSetting& setting) {
        return JsonObject()
            .add("id", setting.kind.id)
            .add("name", setting.kind.name)
            .add("enabled", setting.enabled)
            .add("value", setting.number)
            .addPresent("dateValue", optionalDate(setting.date))
            .addPresent("stringValue", setting.text)
            .add("description", setting.kind.description)
            .add("trapDoor", false)
            .text();
    });
}

QByteArray describeSettings(sql::Database& database) {
    JsonArray settings;
    for (const SettingKind& kind : SettingKinds) {
        if (const Outcome<QByteArray> setting = describeSetting(database, kind.id))
            settings.add(RawJson{*setting});
    }
    return JsonObject().add("globalConfiguration", settings).text();
}

Outcome<JsonObject> updateSetting(Execution& execution) {
    const Outcome<StoredSetting> before = loadSetting(execution.database(), execution.targetId);
    if (!before)
        return refuse(before.error());
    Fields fields(execution.body, "globalConfiguration");
    const bool enabled = fields.flag("enabled").value_or(before->enabled);
    const qint64 number = fields.integer("value", before->kind.least).value_or(before->number);
    if (number > before->kind.most)
        fields.reject("value", "is.greater.than.max",
                      Text::tr("value must be at most %1.").arg(countText(before->kind.most)));
    const QDate givenDate = fields.date("dateValue");
    const QString givenText = fields.text("stringValue", MaxCodeListLength);
    if (const Outcome<> valid = fields.verdict(); !valid)
        return refuse(valid.error());
    const QDate date = givenDate.isValid() ? givenDate : before->date;
    const QString text = execution.body["stringValue"].kind() == Json::Kind::Missing ? before->text : givenText;

    execution.database().run(
        "UPDATE settings SET enabled = ?, number_value = ?, date_value = ?, string_value = ? WHERE name = ?", enabled,
        number, date, text, before->kind.name);
    JsonObject changes;
    if (enabled != before->enabled)
        changes.add("enabled", enabled);
    if (number != before->number)
        changes.add("value", number);
    if (date != before->date)
        changes.add("dateValue", dateArray(date));
    if (text != before->text)
        changes.add("stringValue", text);
    return JsonObject().add("resourceId", execution.targetId).add("changes", changes);
}

} // namespace redrive::engine
