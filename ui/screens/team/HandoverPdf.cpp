#include "ui/screens/team/HandoverPdf.h"

#include "core/domain/PrivateFiles.h"
#include "ui/widgets/Theme.h"

#include <QPdfWriter>
#include <QTextDocument>

namespace redrive::ui {

QString reportStyle(const Theme& theme) {
    return QString("h1 { font-size: x-large; font-weight: 600; margin: 0; }"
                   "h2 { font-size: large; font-weight: 600; margin-top: 20px; margin-bottom: 4px; }"
                   ".period { color: %1; margin-top: 4px; }"
                   ".sum { font-weight: 600; }"
                   ".shaded { background-color: %2; }"
                   "th { color: %1; font-weight: 500; }"
                   "th, td { padding: 4px 7px; }")
        .arg(theme.muted.name(), theme.canvas.name());
}

Result<> writeReportPdf(const QString& html, const QString& path) {
    return writePrivateFile(path, [&](QIODevice& file) -> Result<> {
        QTextDocument document;
        QFont font = textFont();
        font.setPointSize(9);
        document.setDefaultFont(font);
        document.setDefaultStyleSheet(reportStyle(themeOf(ThemeKind::Light)));
        document.setHtml(html);
        QPdfWriter pdf(&file);
        pdf.setCreator("Redrive");
        pdf.setTitle(document.toPlainText().section('\n', 0, 0));
        pdf.setPageSize(QPageSize(QPageSize::A4));
        pdf.setPageOrientation(QPageLayout::Landscape);
        // Printing adds margins and page numbers of its own.
        pdf.setPageMargins({});
        document.print(&pdf);
        return {};
    });
}

} // namespace redrive::ui
