#include "ui/screens/overview/ChartCard.h"

#include "core/domain/PrivateFiles.h"
#include "ui/models/Query.h"
#include "ui/models/Wording.h"
#include "ui/widgets/ChartView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/SaveFile.h"

#include <QMenu>

namespace redrive::ui {

ChartCard::ChartCard(Context context, const QString& name)
    : m_context(context), m_query(new Query(context.session, this)),
      m_title(button(tr("Chart"), ButtonLook::Plain, "chartTitle")), m_menu(new QMenu(this)),
      m_save(m_menu->addAction(tr("Save as an image…"), this, &ChartCard::saveImage)),
      m_basis(new Label({}, Label::Look::Small)), m_clock(new Label({}, Label::Look::Small)), m_view(new ChartView) {
    setObjectName("card");
    m_view->setObjectName(name);
    m_save->setEnabled(false);
    m_title->setMenu(m_menu);
    m_clock->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    setLayout(
        column({row({m_title, {m_clock, 1}}), {column({m_basis, {m_view, 1}}, 6, {7, 0, 0, 0}), 1}}, 0, {7, 8, 14, 8}));
    connect(m_view, &ChartView::chosen, this,
            [this](desk::Queue queue, const QString& filter) { m_context.navigator.showQueue(queue, filter); });
}

void ChartCard::setSource(Source source) {
    m_source = std::move(source);
    m_query->drop();
    refresh();
}

void ChartCard::refresh() {
    m_query->askAgain(m_source, [this](Result<desk::Chart> chart) { present(std::move(chart)); });
}

void ChartCard::present(Result<desk::Chart> chart) {
    m_save->setEnabled(chart && !chart->isEmpty());
    if (!chart)
        return m_view->setPlaceholder(chart.error().message);
    m_title->setText(plainCaption(chart->title));
    m_basis->setText(chart->basis);
    m_clock->setText(chart->clock());
    if (chart->isEmpty() && !m_context.session.status().syncedAt)
        return m_view->setPlaceholder(m_context.session.syncError() ? tr("Nothing has been read yet") : tr("Reading…"));
    m_view->setChart(std::move(*chart));
}

void ChartCard::saveImage() {
    askWhereToSave(this, tr("Save the chart"), m_view->objectName(), {tr("PNG image (*.png)")},
                   [this, image = m_view->image()](const QString& path) {
                       m_context.session.fetch(
                           this,
                           [image, path](desk::Desk&) {
                               return writePrivateFile(path, [&](QIODevice& file) -> Result<> {
                                   if (!image.save(&file, "PNG"))
                                       return fail(ErrorCode::Storage,
                                                   tr("Cannot write %1: %2.").arg(path, file.errorString()));
                                   return {};
                               });
                           },
                           [this, path](const Result<>& saved) {
                               m_context.navigator.notify(saved ? tr("Saved %1").arg(path) : saved.error().message);
                           });
                   });
}

} // namespace redrive::ui
