#pragma once

#include "core/client/Flows.h"
#include "ui/screens/Screen.h"

class QBoxLayout;

namespace redrive::ui {

class Label;

/// What the engine does with each step's faults, in plain words and on a line of time.
class PoliciesScreen : public Screen {
    Q_OBJECT
public:
    explicit PoliciesScreen(Context context);

protected:
    void refresh() override;

private:
    void present(std::vector<client::Flow> flows);

    Label* m_note;
    QBoxLayout* m_cards;
    std::vector<client::Flow> m_flows;
    bool m_fetching = false;
};

} // namespace redrive::ui
