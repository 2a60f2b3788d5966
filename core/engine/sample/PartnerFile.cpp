#include "core/engine/sample/PartnerFile.h"

#include "core/domain/PrivateFiles.h"
#include "core/engine/flows/Passage.h"
#include "core/engine/intake/Watch.h"
#include "core/engine/store/Writer.h"

#include <QDir>

namespace redrive::engine::sample {
namespace {

constexpr int RowsPerBadRow = 5;

/// The faults come in the shares that a real file has them: mostly one habit of one branch.
void spoilRow(QByteArrayList& cells, qint64 number, QDate day) {
    const qint64 kind = number * 37 % 100;
    if (kind < 58) {
        // One of the latest days that read two ways.
        for (qint64 skip = number % 3; day.day() > 12 || day.day() == day.month() || skip-- > 0;)
            day = day.addDays(-1);
        cells[3] = day.toString(u"dd/MM/yyyy").toLatin1();
    } else if (kind < 80) {
        cells[2] =
            '"' + QByteArray::number(1 + number % 3) + ',' + QByteArray::number(100 + number * 13 % 18 * 50) + '"';
    } else if (kind < 90) {
        cells[1].prepend("ACC-");
    } else if (kind < 96) {
        cells[4] = "Caf\xE9 takings";
    } else if (kind < 98) {
        cells[2].clear();
    } else {
        cells[4] = "Dues, second part";
    }
}

QByteArray partnerRows(WriteScope& scope, qint64 goodRows) {
    constexpr std::array Memos{"Weekly savings", "Market takings", "Cooperative dues", "Harvest sale", "School fund"};
    std::vector<qint64> accounts;
    for (sql::Rows rows = scope.database().select(
             "SELECT id FROM savings_accounts WHERE product_id = 1 AND activated_on IS NOT NULL AND id NOT IN (SELECT "
             "from_account_id FROM standing_instructions) ORDER BY id LIMIT 200");
         rows.next();)
        accounts.push_back(rows.integer());
    QByteArray content = "Reference,Account,Amount,Date,Memo\r\n";
    for (qint64 row = 1; row <= goodRows * RowsPerBadRow / (RowsPerBadRow - 1); ++row) {
        QByteArrayList cells{"AG-" + QByteArray::number(410'000 + row),
                             QByteArray::number(accounts.at(size_t(row * 31) % accounts.size())),
                             QByteArray::number(5 + row * 7919 % 240) + (row % 3 == 0 ? ".50" : ".00"),
                             isoText(scope.businessDate()).toLatin1(), Memos.at(size_t(row * row / 3) % Memos.size())};
        if (row % RowsPerBadRow == 0)
            spoilRow(cells, row / RowsPerBadRow, scope.businessDate());
        content += cells.join(',') + "\r\n";
    }
    return content;
}

} // namespace

qint64 partnerFileCommands(qint64 sampleCommands) {
    return sampleCommands >= 1000 ? (RowsPerBadRow - 1) * std::min<qint64>(300, sampleCommands / 100) : 0;
}

Result<> takePartnerFile(const QString& storeFolder, const QString& dataFolder, const Configuration& configuration,
                         qint64 goodRows, Instant now) {
    intake::Inbox inbox = configuration.inboxes.at(0);
    inbox.archive = dataFolder + '/' + QDir(inbox.folder).dirName() + "/archive";
    inbox.folder = storeFolder + "/inbox";
    inbox.poll = inbox.settle = {};
    const flows::Flow& flow = *configuration.flow(inbox.flow);
    Writer writer({storeFolder}, [now] { return now - std::chrono::minutes(40); }, [](WriteScope&) {});
    QByteArray content;
    QString name;
    return writer
        .writeAndWait([&](WriteScope& scope) {
            content = partnerRows(scope, goodRows);
            name = "agent-deposits-" + isoText(scope.businessDate()) + ".csv";
        })
        .and_then([&] { return makePrivateFolder(inbox.folder); })
        .and_then([&] { return writePrivateFile(inbox.folder + '/' + name, content); })
        .and_then([&] {
            // The first round sees the file, and the second that it has stopped growing.
            intake::Watch watch({inbox, flow, writer, [] {}});
            watch.round({});
            watch.round({});
            return writer.writeAndWait([&](WriteScope& scope) {
                flows::TransactionStore store(scope);
                flows::Passage passage(scope, store, configuration);
                for (flows::Transaction& due : store.due(flow, flow.steps.front(), int(goodRows)))
                    passage.collect(std::move(due));
                store.flush();
            });
        });
}

} // namespace redrive::engine::sample
