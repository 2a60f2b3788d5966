#include "core/engine/intake/Inbox.h"

#include "core/domain/Text.h"
#include "core/engine/config/Configuration.h"
#include "core/engine/config/Section.h"
#include "core/engine/intake/formats/Cutting.h"

namespace redrive::engine::intake {
namespace {

using namespace std::chrono_literals;
using ColumnType = records::Column::Type;

/// Beside a schema, `columns` only changes the types of its fields.
void readColumns(const Section& settings, records::Form& form) {
    const bool fromSchema = !form.columns.empty();
    const QStringList types = records::Column::typeNames().first(int(ColumnType::Json));
    const Section columns = settings.section("columns");
    for (const QString& name : columns.keys()) {
        const QString given = columns.text(name, "text");
        const bool optional = given.endsWith('?');
        const qsizetype type = types.indexOf(given.chopped(optional ? 1 : 0));
        if (type < 0)
            columns.mistake(name,
                            Text::tr("A column is one of: %1. Add \"?\" if it may be empty.").arg(types.join(", ")));
        const records::Column column{name.toUtf8(), ColumnType(std::max<qsizetype>(type, 0)), optional};
        const auto known = std::ranges::find(form.columns, looseName(column.name),
                                             [](const records::Column& each) { return looseName(each.name); });
        if (fromSchema && known != form.columns.end())
            *known = column;
        else if (fromSchema)
            columns.mistake(name, Text::tr("The schema has no field \"%1\".").arg(name));
        else if (known != form.columns.end() || name.isEmpty() || name == records::SurplusName)
            columns.mistake(name, Text::tr("A header could not tell \"%1\" from another column.").arg(name));
        else
            form.columns.push_back(column);
    }
}

void readMoney(const Section& settings, records::Form& form) {
    const auto placeOf = [&](const QString& name, ColumnType type) {
        const auto found = std::ranges::find_if(form.columns, [&](const records::Column& each) {
            return each.type == type && looseName(each.name) == looseName(name.toUtf8());
        });
        return found == form.columns.end() ? -1 : int(found - form.columns.begin());
    };
    form.spelling.currency = settings.text("currency");
    form.currencyColumn = form.spelling.currency.isEmpty() ? placeOf("currency", ColumnType::Text) : -1;
    form.amountColumn = placeOf(settings.text("amount_column", "amount"), ColumnType::Decimal);
    if (form.amountColumn < 0 && settings.has("amount_column"))
        settings.mistake("amount_column", Text::tr("\"amount_column\" must name a decimal column."));
}

void readSpelling(const Section& settings, records::Spelling& spelling) {
    if (settings.has("decimal_mark"))
        spelling.decimalMark = settings.choice("decimal_mark", {".", ","}).front().toLatin1();
    spelling.dateFormat = settings.text("date_format");
    if (settings.has("date_format") && !records::isDateFormat(spelling.dateFormat))
        settings.mistake("date_format",
                         Text::tr("\"date_format\" looks like \"dd/MM/yyyy\", \"MM/dd/yy\" or \"yyyyMMdd\"."));
}

void readWidths(const Section& settings, Format& format) {
    format.kind = Format::Kind::Fields;
    for (const QString& width : settings.texts("widths"))
        format.fields.push_back({.width = width.toUShort()});
    if (format.fields.size() != format.form.columns.size() || std::ranges::contains(format.fields, 0, &Field::width))
        settings.mistake("widths", Text::tr("\"widths\" must give each column's number of characters, as in [8, 12]."));
}

Format readFormat(const Section& settings) {
    const QString kind = settings.choice("format", {"csv", "fixed", "jsonl", "nxsd"});
    Format format;
    if (kind == "nxsd" && !settings.requiredText("schema").isEmpty())
        format = settings.checked("schema", readNxsd(settings.path("schema")));
    readColumns(settings, format.form);
    if (kind == "jsonl") {
        format.kind = Format::Kind::JsonLines;
        if (format.form.columns.empty())
            format.form.columns.push_back({"record", ColumnType::Json});
    } else if (kind != "nxsd" && format.form.columns.empty()) {
        settings.mistake("columns", Text::tr("The inbox needs \"columns\", as in { amount = \"decimal\" }."));
    } else if (kind == "fixed") {
        readWidths(settings, format);
    } else if (kind == "csv") {
        format.needsHeader = settings.flag("header", true);
        if (settings.has("delimiter"))
            format.delimiter = settings.choice("delimiter", {",", ";", "\t", "|", ":", "~", "^"}).front().toLatin1();
    }
    format.headerLines = int(settings.number("header_lines", format.headerLines, 0, 100));
    format.longestRecord = settings.number("max_record_bytes", format.longestRecord, 1, LargestMessage);
    format.encoding = settings.text("encoding", QString::fromLatin1(format.encoding)).toLatin1();
    if (!isSupportedEncoding(format.encoding))
        settings.mistake("encoding",
                         Text::tr("The encoding \"%1\" is not supported. Try UTF-8, UTF-16, windows-1252 or "
                                  "ISO-8859-1.")
                             .arg(QString::fromLatin1(format.encoding)));
    readSpelling(settings, format.form.spelling);
    readMoney(settings, format.form);
    return format;
}

Inbox readInbox(const Section& settings, const flows::Flow& flow) {
    constexpr qint64 UsualLargestFile = qint64(1) << 30;
    Inbox inbox{.name = settings.has("name") ? settings.name("name") : flow.name,
                .flow = flow.name,
                .folder = settings.requiredText("folder").isEmpty() ? QString() : settings.path("folder"),
                .archive = settings.path("archive"),
                .include = settings.texts("include"),
                .poll = settings.seconds("poll", 1s, 10ms),
                .settle = settings.seconds("settle", 2s),
                .format = readFormat(settings),
                .largestFile = settings.number("max_file_bytes", UsualLargestFile, 1, UsualLargestFile << 10),
                .rejectsFile = settings.choice("reject", {"record", "file"}) == "file",
                .handlerTimeout = settings.seconds("handler_timeout", 30s, 1ms)};
    if (inbox.archive.isEmpty())
        inbox.archive = inbox.folder + "/archive";
    if (settings.has("retry"))
        inbox.retry = policies::readRetrySchedule(settings.section("retry"));
    else if (flow.composite.services.contains(inbox.name))
        inbox.retry = flow.composite.services[inbox.name].retry;
    const auto broker = flows::Template::parse(settings.text("broker"), flows::Template::Use::Text);
    inbox.broker = QString::fromUtf8(settings.checked("broker", broker).withFieldsAs({}));
    return inbox;
}

} // namespace

qint64 Inbox::settingsPrint() const {
    return stableHash(JsonArray().add(format.summary()).add(largestFile).add(rejectsFile).text());
}

void readInboxes(const Section& root, Configuration& configuration) {
    const std::vector<Section> sections = root.sections("flow");
    for (size_t index = 0; index < sections.size(); ++index) {
        if (!sections[index].has("inbox"))
            continue;
        const Section settings = sections[index].section("inbox");
        const Inbox& inbox = configuration.inboxes.emplace_back(readInbox(settings, configuration.flows.at(index)));
        for (const Inbox& other : configuration.inboxes) {
            if (inbox.archive == other.folder || other.archive == inbox.folder)
                settings.mistake("archive", Text::tr("An archive cannot be an inbox's folder."));
            else if (&other != &inbox && other.name == inbox.name)
                settings.mistake("name", Text::tr("There is an inbox \"%1\" already.").arg(inbox.name));
            else if (&other != &inbox && other.folder == inbox.folder &&
                     (other.include.isEmpty() || inbox.include.isEmpty()))
                settings.mistake("folder", Text::tr("Inboxes that share a folder each need an \"include\"."));
        }
    }
}

} // namespace redrive::engine::intake
