#include "core/engine/config/Section.h"

#include "core/domain/PrivateFiles.h"
#include "core/domain/Text.h"

#include <QDir>
#include <QRegularExpression>
#include <toml++/toml.h>

#include <cmath>
#include <list>

namespace redrive::engine {

struct Section::Setting {
    QString key;
    toml::source_position position{};
    toml::node_type type = toml::node_type::table;
    QString text;
    double number = 0;
    std::vector<Setting> children;
    bool asked = false;
    /// Whether a reader has opened this table or list, and so answers for what is in it.
    bool opened = false;

    [[nodiscard]] Setting* child(const QString& name) {
        const auto found = std::ranges::find(children, name, &Setting::key);
        return found == children.end() ? nullptr : &*found;
    }
};

struct Section::File {
    QString path;
    Setting root;
    std::list<Setting> absentTables;
    std::multimap<qint64, QString> mistakes;
};

namespace {

using Setting = Section::Setting;
using toml::node_type;

constexpr qint64 LargestConfiguration = 4 << 20;

Setting settingOf(const QString& key, const toml::node& node) {
    Setting setting{key, node.source().begin, node.type()};
    if (const toml::table* table = node.as_table()) {
        for (const auto& [name, value] : *table)
            setting.children.push_back(settingOf(QString::fromStdString(std::string(name.str())), value));
        std::ranges::stable_sort(setting.children, std::less<>{}, [](const Setting& child) {
            return std::pair(child.position.line, child.position.column);
        });
    } else if (const toml::array* items = node.as_array()) {
        for (const toml::node& item : *items)
            setting.children.push_back(settingOf(key, item));
    } else if (node.is_integer()) {
        setting.text = QString::number(node.as_integer()->get());
        setting.number = double(node.as_integer()->get());
    } else {
        setting.text = QString::fromStdString(node.value_or(std::string{}));
        setting.number = node.is_boolean() ? double(node.as_boolean()->get()) : node.value_or(0.0);
    }
    return setting;
}

void noteUnknown(const Setting& table, std::multimap<qint64, QString>& mistakes) {
    for (const Setting& setting : table.children) {
        if (!setting.asked)
            mistakes.emplace(setting.position.line, Text::tr("There is no setting \"%1\" here.").arg(setting.key));
        else if (setting.opened)
            noteUnknown(setting, mistakes);
    }
}

auto ofType(node_type type) {
    return [type](const Setting& setting) { return setting.type == type; };
}

} // namespace

QString located(const QString& file, qint64 line, const QString& cause) {
    return QString("%1:%2: %3").arg(file, QString::number(line), cause);
}

Result<Section> Section::load(const QString& path) {
    if (QFileInfo(path).size() > LargestConfiguration)
        return fail(ErrorCode::InvalidInput,
                    Text::tr("%1 is over the limit of %2 MB.").arg(path, countText(LargestConfiguration >> 20)));
    const Result<QByteArray> bytes = readFile(path);
    if (!bytes)
        return fail(ErrorCode::InvalidInput, bytes.error().message);
    if (bytes->startsWith("\xFF\xFE") || bytes->startsWith("\xFE\xFF"))
        return fail(ErrorCode::InvalidInput, located(path, 1, Text::tr("The file is UTF-16. Save it as UTF-8.")));
    try {
        const auto file = std::make_shared<File>(path, settingOf({}, toml::parse(bytes->toStdString())));
        return Section(file, &file->root);
    } catch (const toml::parse_error& error) {
        return fail(ErrorCode::InvalidInput, located(path, error.source().begin.line, QString::fromUtf8(error.what())));
    }
}

Result<> Section::verdict() const {
    std::multimap<qint64, QString> mistakes = m_file->mistakes;
    noteUnknown(m_file->root, mistakes);
    QStringList lines;
    for (const auto& [line, cause] : mistakes)
        lines << located(m_file->path, line, cause);
    return lines.isEmpty() ? Result<>{} : fail(ErrorCode::InvalidInput, lines.join('\n'));
}

bool Section::has(const QString& key) const {
    return m_table->child(key) != nullptr;
}

QStringList Section::keys() const {
    QStringList keys;
    for (const Setting& setting : m_table->children)
        keys << setting.key;
    return keys;
}

Setting* Section::take(const QString& key, const std::function<bool(const Setting&)>& fits,
                       const QString& expected) const {
    Setting* setting = m_table->child(key);
    if (!setting)
        return nullptr;
    setting->asked = true;
    if (fits(*setting))
        return setting;
    mistake(key, Text::tr("\"%1\" must be %2.").arg(key, expected));
    return nullptr;
}

QString Section::text(const QString& key, const QString& otherwise) const {
    const Setting* setting = take(key, ofType(node_type::string), Text::tr("text in quotes"));
    return setting ? setting->text : otherwise;
}

QString Section::requiredText(const QString& key) const {
    if (!has(key))
        mistake(key, Text::tr("The setting \"%1\" is missing.").arg(key));
    const auto isFilled = [](const Setting& given) { return given.type == node_type::string && !given.text.isEmpty(); };
    const Setting* setting = take(key, isFilled, Text::tr("some text in quotes"));
    return setting ? setting->text : QString{};
}

QString Section::name(const QString& key) const {
    static const QRegularExpression plain(R"(\A\w[\w.-]{0,99}\z)");
    const QString given = requiredText(key);
    if (!given.isEmpty() && !plain.match(given).hasMatch())
        mistake(key, Text::tr("A name has up to 100 letters, digits, '.', '_' and '-'; \"%1\" does not.").arg(given));
    return given;
}

QString Section::choice(const QString& key, const QStringList& choices) const {
    const auto isChoice = [&](const Setting& setting) { return choices.contains(setting.text); };
    const Setting* setting = take(key, isChoice, Text::tr("one of: %1").arg(choices.join(", ")));
    return setting ? setting->text : choices.first();
}

QString Section::path(const QString& key) const {
    const QString given = text(key);
    return given.isEmpty() ? given : QDir::cleanPath(QDir(folder()).absoluteFilePath(given));
}

QStringList Section::texts(const QString& key) const {
    const auto isWord = [](const Setting& item) {
        return item.type == node_type::string || item.type == node_type::integer;
    };
    const auto isList = [&](const Setting& given) {
        return isWord(given) || (given.type == node_type::array && std::ranges::all_of(given.children, isWord));
    };
    const Setting* setting = take(key, isList, Text::tr("a list such as [\"a\", \"b\"]"));
    if (!setting || isWord(*setting))
        return setting ? QStringList{setting->text} : QStringList{};
    QStringList items;
    for (const Setting& item : setting->children)
        items << item.text;
    return items;
}

bool Section::flag(const QString& key, bool otherwise) const {
    const Setting* setting = take(key, ofType(node_type::boolean), Text::tr("true or false"));
    return setting ? setting->number != 0 : otherwise;
}

qint64 Section::number(const QString& key, qint64 otherwise, qint64 least, qint64 most) const {
    const auto isInRange = [&](const Setting& given) {
        return given.type == node_type::integer && given.text.toLongLong() >= least && given.text.toLongLong() <= most;
    };
    const Setting* setting =
        take(key, isInRange, Text::tr("a whole number from %1 to %2").arg(countText(least), countText(most)));
    return setting ? setting->text.toLongLong() : otherwise;
}

Duration Section::seconds(const QString& key, Duration otherwise, Duration least) const {
    constexpr double Year = 366 * 86'400;
    const double fewest = double(least.count()) / 1000;
    const auto isTime = [&](const Setting& given) {
        return (given.type == node_type::integer || given.type == node_type::floating_point) &&
               given.number >= fewest && given.number <= Year;
    };
    const Setting* setting = take(key, isTime, Text::tr("a number of seconds, from %1 up to a year").arg(fewest));
    return setting ? Duration(std::llround(setting->number * 1000)) : otherwise;
}

Section Section::section(const QString& key) const {
    Setting* table = take(key, ofType(node_type::table), Text::tr("a table such as { name = value }"));
    if (!table)
        table = &m_file->absentTables.emplace_back(key, m_table->position);
    table->opened = true;
    return {m_file, table};
}

std::vector<Section> Section::sections(const QString& key) const {
    const auto isTables = [](const Setting& given) {
        return given.type == node_type::array && std::ranges::all_of(given.children, ofType(node_type::table));
    };
    std::vector<Section> tables;
    if (Setting* list = take(key, isTables, Text::tr("written with double brackets, as in [[%1]]").arg(key))) {
        list->opened = true;
        for (Setting& table : list->children) {
            table.asked = table.opened = true;
            tables.push_back({m_file, &table});
        }
    }
    return tables;
}

QString Section::folder() const {
    return QFileInfo(m_file->path).absolutePath();
}

void Section::mistake(const QString& key, const QString& cause) const {
    const Setting* setting = m_table->child(key);
    m_file->mistakes.emplace((setting ? setting : m_table)->position.line, cause);
}

} // namespace redrive::engine
