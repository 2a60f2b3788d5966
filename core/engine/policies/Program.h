#pragma once

#include "core/domain/Time.h"

#include <QMap>
#include <QStringList>

namespace redrive::engine {
class Section;
}

namespace redrive::engine::policies {

/// An external program that stands in for the class of a javaAction.
struct Program {
    QStringList command;
    QString folder;
    Duration timeout{};

    /// Blocks. Runs it with no shell and `input` on standard input, and returns the first line that it prints.
    /// Fails unless it exits with 0 in time.
    [[nodiscard]] Result<QString> run(const QByteArray& input) const;
};

/// By class name.
using Programs = QMap<QString, Program>;

[[nodiscard]] Programs readPrograms(const Section& section);

} // namespace redrive::engine::policies
