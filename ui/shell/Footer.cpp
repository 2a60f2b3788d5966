#include "ui/shell/Footer.h"

#include "ui/models/Session.h"
#include "ui/shell/RunBar.h"
#include "ui/widgets/Layouts.h"

namespace redrive::ui {

Footer::Footer(Context context) : m_context(context) {
    setObjectName("footer");
    setLayout(column({}, 6, {12, 7, 16, 7}));
    connect(&context.session, &Session::changed, this, &Footer::present);
    hide();
}

void Footer::present() {
    constexpr size_t MostBars = 3;
    std::map<desk::RunId, RunBar*> earlier = std::exchange(m_bars, {});
    for (const desk::Run& run : m_context.session.runs()) {
        if (run.isOver() || run.elsewhere || m_bars.size() == MostBars)
            continue;
        const auto kept = earlier.extract(run.id);
        RunBar* bar = kept ? kept.mapped() : new RunBar(m_context);
        if (!kept)
            layout()->addWidget(bar);
        bar->setRun(run);
        m_bars[run.id] = bar;
    }
    for (const auto& [id, bar] : earlier)
        delete bar;
    setVisible(!m_bars.empty());
}

} // namespace redrive::ui
