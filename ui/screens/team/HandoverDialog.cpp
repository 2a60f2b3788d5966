#include "ui/screens/team/HandoverDialog.h"

#include "core/desk/team/HandoverReport.h"
#include "ui/models/Query.h"
#include "ui/screens/team/HandoverPdf.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/SaveFile.h"
#include "ui/widgets/Theme.h"

#include <QComboBox>
#include <QTextBrowser>

namespace redrive::ui {

HandoverDialog::HandoverDialog(Context context, QWidget* parent)
    : Dialog(tr("Hand over"), tr("Record the handover"), parent, 980), m_context(context),
      m_query(new Query(context.session, this)), m_period(choice(tr("Period"), "period")),
      m_save(button(tr("Save as PDF…"), ButtonLook::Plain, "savePdf")), m_page(new QTextBrowser) {
    m_period->addItem(tr("Since the last handover"));
    for (const int hours : {8, 12, 24, 72})
        m_period->addItem(tr("Last %1 hours").arg(hours), hours);
    m_save->setAutoDefault(false);
    m_page->setAccessibleName(tr("Handover report"));
    m_page->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_page->setFont(textFont(12));
    m_page->setFixedHeight(std::max(300, parent->window()->height() - 260));
    m_page->document()->setDocumentMargin(14);
    m_page->document()->setDefaultStyleSheet(reportStyle(currentTheme()));
    addToTitle(m_period);
    addToTitle(m_save);
    body()->addWidget(m_page);
    body()->addWidget(new Label(
        tr("Recording puts it in the journal, and the next handover starts where this one ends."), Label::Look::Small));
    connect(m_period, &QComboBox::currentIndexChanged, this, &HandoverDialog::read);
    connect(m_save, &QPushButton::clicked, this, &HandoverDialog::savePdf);
    connect(this, &Dialog::confirmed, this, &HandoverDialog::record);
    read();
}

void HandoverDialog::read() {
    const std::chrono::hours back(m_period->currentData().toInt());
    const std::optional<Instant> since =
        back.count() > 0 ? std::optional(m_context.session.now() - back) : std::nullopt;
    m_save->setEnabled(false);
    setDeed(tr("Record the handover"), tr("The report is being read."));
    m_query->ask([since](desk::Desk& desk) { return desk::makeHandover(desk, since); },
                 [this](Result<desk::Handover> handover) {
                     setError(handover ? QString() : handover.error().message);
                     if (!handover)
                         return;
                     m_handover = std::move(*handover);
                     m_html = desk::HandoverReport(m_handover).html();
                     m_page->setHtml(m_html);
                     m_save->setEnabled(true);
                     setDeed(tr("Record the handover"));
                 });
}

void HandoverDialog::savePdf() {
    askWhereToSave(this, tr("Save the handover"), "handover", {tr("PDF (*.pdf)")}, [this](const QString& path) {
        m_context.session.fetch(
            this, [html = m_html, path](desk::Desk&) { return writeReportPdf(html, path); },
            [this, path](const Result<>& saved) {
                setError(saved ? QString() : saved.error().message);
                if (saved)
                    m_context.navigator.notify(tr("Saved %1").arg(path));
            });
    });
}

void HandoverDialog::record() {
    setBusy(true);
    m_context.session.change(
        this, [handover = m_handover](desk::Desk& desk) { return desk::recordHandover(desk, handover); },
        [this](const Result<>& recorded) {
            setBusy(false);
            if (!recorded)
                return setError(recorded.error().message);
            m_context.navigator.notify(tr("The handover is in the journal."));
            accept();
        });
}

} // namespace redrive::ui
