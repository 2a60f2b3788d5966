#pragma once

#include "core/domain/Time.h"

#include <QStringList>

#include <memory>
#include <vector>

namespace redrive::engine {

/// "redrive.toml:12: cause", the form of every mistake and warning about a user's file.
[[nodiscard]] QString located(const QString& file, qint64 line, const QString& cause);

/// A table of the configuration file. A reader asks for the settings that it knows. A wrong one gives the default
/// and is noted as a mistake with its line, so that reading goes on and all mistakes are reported together.
class Section {
public:
    [[nodiscard]] static Result<Section> load(const QString& path);
    /// Call it last, on the root: every mistake noted, and every setting that no reader asked for.
    [[nodiscard]] Result<> verdict() const;

    [[nodiscard]] bool has(const QString& key) const;
    /// In the order written.
    [[nodiscard]] QStringList keys() const;

    [[nodiscard]] QString text(const QString& key, const QString& otherwise = {}) const;
    [[nodiscard]] QString requiredText(const QString& key) const;
    /// Required; letters, digits, '.', '_' and '-', so that it is safe in a path or a file name.
    [[nodiscard]] QString name(const QString& key) const;
    /// The first choice is the default.
    [[nodiscard]] QString choice(const QString& key, const QStringList& choices) const;
    /// Relative to the configuration file; empty if absent.
    [[nodiscard]] QString path(const QString& key) const;
    /// A list of texts or whole numbers, or a single one.
    [[nodiscard]] QStringList texts(const QString& key) const;
    [[nodiscard]] bool flag(const QString& key, bool otherwise = false) const;
    [[nodiscard]] qint64 number(const QString& key, qint64 otherwise, qint64 least, qint64 most) const;
    /// Fractions are allowed.
    [[nodiscard]] Duration seconds(const QString& key, Duration otherwise, Duration least = {}) const;
    /// An absent table reads as an empty one.
    [[nodiscard]] Section section(const QString& key) const;
    /// The tables of [[key]].
    [[nodiscard]] std::vector<Section> sections(const QString& key) const;

    /// The folder of the configuration file.
    [[nodiscard]] QString folder() const;
    /// At the key's line, or else at the table's.
    void mistake(const QString& key, const QString& cause) const;
    /// The value, or else a default one and a mistake at the key's line.
    template <class T> T checked(const QString& key, Result<T> result) const {
        if (!result)
            mistake(key, result.error().message);
        return std::move(result).value_or(T{});
    }

    struct Setting;
    struct File;

private:
    Section(std::shared_ptr<File> file, Setting* table) : m_file(std::move(file)), m_table(table) {}
    [[nodiscard]] Setting* take(const QString& key, const std::function<bool(const Setting&)>& fits,
                                const QString& expected) const;

    std::shared_ptr<File> m_file;
    Setting* m_table;
};

} // namespace redrive::engine
