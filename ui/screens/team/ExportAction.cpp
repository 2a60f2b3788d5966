#include "ui/screens/team/ExportAction.h"

#include "core/domain/Text.h"
#include "ui/models/Session.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/SaveFile.h"

namespace redrive::ui {

namespace {

void exportInBackground(Screen& screen, Context context, const Exportable& what, const QString& path) {
    context.navigator.notify(Text::tr("Writing %1…").arg(path));
    context.session.fetch(
        &screen, [write = what.write, path](desk::Desk& desk) { return write(desk, path); },
        [context, path](const Result<qint64>& rows) {
            context.navigator.notify(
                rows ? Text::tr("Wrote %1 to %2").arg(countText(*rows, Text::tr("row"), Text::tr("rows")), path)
                     : rows.error().message);
        });
}

} // namespace

QPushButton* offerExport(Screen& screen, Context context, const std::function<Exportable()>& shown) {
    return actionButton(screen.offer("export", Text::tr("Export…"), {Qt::CTRL | Qt::Key_E}, [&screen, context, shown] {
        const Exportable what = shown();
        askWhereToSave(
            &screen, Text::tr("Export"), what.stem,
            {Text::tr("Excel workbook (*.xlsx)"), Text::tr("CSV (*.csv)"), Text::tr("JSON (*.json)")},
            [&screen, context, what](const QString& path) { exportInBackground(screen, context, what, path); });
    }));
}

} // namespace redrive::ui
