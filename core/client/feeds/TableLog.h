#pragma once

#include "core/client/feeds/CommandLog.h"

#include <array>
#include <functional>

namespace redrive::client {

/// The command log read from its table, by statements that PostgreSQL and MariaDB both understand. A subclass
/// carries them to the database.
class TableLog : public CommandLog {
public:
    /// Numbered as in the installed report.
    enum class Statement { Rows, Glance, Marks, Failures, Holder };
    static constexpr std::array AllStatements{Statement::Rows, Statement::Glance, Statement::Marks, Statement::Failures,
                                              Statement::Holder};
    /// A statement's $0 to $3.
    using Parameters = std::array<qint64, 4>;

    /// Each reader takes the next column of the current row.
    class Cells {
    public:
        Cells() = default;
        virtual ~Cells() = default;
        Q_DISABLE_COPY_MOVE(Cells)
        virtual qint64 integer() = 0;
        virtual QString text() = 0;
        virtual QByteArray bytes() = 0;
    };

    /// Without `accounts` it reads no table of clients, loans or savings.
    [[nodiscard]] static QString textOf(Statement statement, bool accounts);
    /// Every statement's columns match the first columns of Rows in type, so that one report can hold them all.
    [[nodiscard]] static int columnsOf(Statement statement);

    [[nodiscard]] Result<Glance> glance(const Glance::Question& question) override;
    [[nodiscard]] Result<StoredCommands> rows(qint64 after, qint64 upTo, int limit) override;
    [[nodiscard]] Result<Marks> marks(Unsettled part, const Marks& known) override;
    [[nodiscard]] Result<std::optional<qint64>> failuresUpTo(qint64 id) override;
    [[nodiscard]] Result<AccountHolder> holderOf(AccountRef account) override;

protected:
    /// Calls `read` for each row.
    [[nodiscard]] virtual Result<> run(Statement statement, const Parameters& parameters,
                                       const std::function<void(Cells&)>& read) = 0;
};

} // namespace redrive::client
