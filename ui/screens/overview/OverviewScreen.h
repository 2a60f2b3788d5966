#pragma once

#include "core/desk/statistics/Charts.h"
#include "core/desk/statistics/Overview.h"
#include "ui/screens/Screen.h"

class QComboBox;

namespace redrive::ui {

class ChartCard;
class NeedList;
class Query;
class Tile;

/// The day at a glance: four figures, three charts, and what needs the operator first.
class OverviewScreen : public Screen {
    Q_OBJECT
public:
    explicit OverviewScreen(Context context);

protected:
    void refresh() override;

private:
    struct Place {
        ChartCard* card;
        desk::ChartKind kind;
    };
    using Alternatives = QList<std::pair<desk::ChartKind, QString>>;

    ChartCard* addCard(const QString& name, const QString& title, const Alternatives& alternatives);
    void offerRanges();
    void connectTiles();
    void draw(const Place& place);
    void present(desk::Overview figures);
    /// The queue that has the most of something.
    [[nodiscard]] desk::Queue queueWithMost(int desk::QueueFigures::* figure) const;

    Query* m_query;
    desk::Overview m_figures;
    Tile* m_open;
    Tile* m_money;
    Tile* m_approvals;
    Tile* m_retries;
    QComboBox* m_queue;
    QComboBox* m_range;
    NeedList* m_needs;
    std::vector<Place> m_places;
};

} // namespace redrive::ui
