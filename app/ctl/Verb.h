#pragma once

#include "core/domain/Result.h"

#include <QHash>
#include <QStringList>

#include <functional>
#include <vector>

namespace redrive::ctl {

enum class Exit { Done = 0, Incomplete = 1, WrongUse = 2, NoServer = 3 };

/// A name with no leading dashes is positional.
struct Option {
    enum class Kind { Value, Required, Repeated, Flag };
    QString name;
    QString help;
    Kind kind = Kind::Value;
    QStringList choices;
};
using Options = QList<Option>;

/// What the user gave, by option name.
class Arguments {
public:
    explicit Arguments(QHash<QString, QStringList> given) : m_given(std::move(given)) {}
    [[nodiscard]] bool has(const QString& name) const { return m_given.contains(name); }
    [[nodiscard]] QStringList all(const QString& name) const { return m_given.value(name); }
    [[nodiscard]] QString text(const QString& name, const QString& otherwise = {}) const {
        return all(name).value(0, otherwise);
    }
    [[nodiscard]] Result<qint64> number(const QString& name, qint64 otherwise, qint64 least, qint64 most) const;

private:
    QHash<QString, QStringList> m_given;
};

/// An error that `run` returns is printed, and its code picks the exit status.
struct Verb {
    QString words; ///< "runs resume"
    QString help;
    Options options;
    std::function<Result<Exit>(const Arguments&)> run;
};
using Verbs = QList<Verb>;

[[nodiscard]] Verbs allVerbs();

[[nodiscard]] Exit runCommandLine(const Verbs& verbs, int argc, char** argv);

} // namespace redrive::ctl
