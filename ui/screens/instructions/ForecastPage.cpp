#include "ui/screens/instructions/ForecastPage.h"

#include "ui/models/Session.h"
#include "ui/models/Wording.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Table.h"

namespace redrive::ui {

using desk::DuePayment;
using desk::ShortAccount;

namespace {

Columns<ShortAccount> shortAccountColumns() {
    const auto sum = [](const QString& id, const QString& title, Cell::Look look,
                        const std::function<Amount(const ShortAccount&)>& of) {
        return ColumnOf<ShortAccount>{
            {.id = id, .title = title, .width = 150, .right = true},
            [=](const ShortAccount& each) { return Cell{.text = moneyText(of(each), each.currency), .look = look}; }};
    };
    return {
        {{.id = "account", .title = Text::tr("Account"), .width = 84},
         [](const ShortAccount& each) {
             return Cell{.text = QString::number(each.account), .look = Cell::Look::Muted};
         }},
        {{.id = "customer", .title = Text::tr("Customer"), .width = 140, .stretch = 1},
         [](const ShortAccount& each) { return Cell{.text = each.customer}; }},
        sum("needed", Text::tr("Due"), Cell::Look::Plain, &ShortAccount::needed),
        sum("balance", Text::tr("Balance now"), Cell::Look::Plain, &ShortAccount::balance),
        sum("short", Text::tr("Short by"), Cell::Look::Strong,
            [](const ShortAccount& each) { return each.needed - each.balance; }),
    };
}

} // namespace

Columns<DuePayment> paymentColumns() {
    return {
        {{.id = "name", .title = Text::tr("Instruction"), .width = 150, .stretch = 3},
         [](const DuePayment& each) { return Cell{.text = each.name}; }},
        {{.id = "customer", .title = Text::tr("Customer"), .width = 110, .stretch = 2, .spare = 1},
         [](const DuePayment& each) { return Cell{.text = each.customer}; }},
        {{.id = "account", .title = Text::tr("Account"), .width = 84, .spare = 2, .right = true},
         [](const DuePayment& each) { return Cell{.text = QString::number(each.account), .look = Cell::Look::Muted}; }},
        {{.id = "amount", .title = Text::tr("Amount"), .width = 136, .right = true},
         [](const DuePayment& each) { return Cell{.text = moneyText(each.amount, each.currency)}; }},
        {{.id = "balance", .title = Text::tr("Balance now"), .width = 136, .right = true},
         [](const DuePayment& each) {
             return totalsCell(each.balance ? Totals{{each.currency, *each.balance}} : Totals());
         }},
        {{.id = "outlook", .title = Text::tr("Outlook"), .width = 104},
         [](const DuePayment& each) {
             return each.isShort ? pillCell(Text::tr("Short"), desk::Tone::Warning)
                                 : pillCell(Text::tr("Covered"), desk::Tone::Good);
         }},
    };
}

void sayRemarks(Banner& banner, const desk::Forecast& forecast) {
    if (!forecast.danger.isEmpty())
        banner.say({.tone = desk::Tone::Bad, .text = forecast.danger});
    else if (!forecast.remarks.isEmpty())
        banner.say({.tone = desk::Tone::Warning, .text = forecast.remarks.join('\n')});
    else
        banner.hide();
}

ForecastPage::ForecastPage(Session& session)
    : m_session(session), m_accounts(new ListModel<ShortAccount>(shortAccountColumns(), this)),
      m_payments(new ListModel<DuePayment>(paymentColumns(), this)), m_summary(paragraph({}, Label::Look::Strong)),
      m_basis(new Label({}, Label::Look::Muted)), m_remarks(new Banner), m_again(button(tr("Look again"))),
      m_accountTable(new Table(m_accounts, "shortAccounts", tr("Accounts that look short"))),
      m_paymentTable(new Table(m_payments, "duePayments", tr("Payments that are due"))) {
    setLayout(
        column({row({{column({m_summary, m_basis}, 2), 1}, m_again}),
                m_remarks,
                {column({new Label(tr("ACCOUNTS THAT LOOK SHORT"), Label::Look::Section), {m_accountTable, 1}}, 6), 2},
                {column({new Label(tr("ALL THAT IS DUE"), Label::Look::Section), {m_paymentTable, 1}}, 6), 3}},
               12, ScreenMargins));
    setFocusProxy(m_paymentTable);
    connect(m_again, &QPushButton::clicked, this, &ForecastPage::ask);
    connect(m_paymentTable, &Table::activated, this,
            [this](const QModelIndex& index) { emit chosen(m_payments->rowAt(index.row())->instruction); });
}

void ForecastPage::showEvent(QShowEvent* /*event*/) {
    ask();
}

void ForecastPage::ask() {
    if (!m_again->isEnabled())
        return;
    setWhyNot(m_again, tr("Asking the server…"));
    m_basis->setText(tr("Asking the server…"));
    m_session.fetch(
        this, [](desk::Desk& desk) { return desk::forecastInstructions(desk); },
        [this](Result<desk::Forecast> forecast) { present(std::move(forecast)); });
}

void ForecastPage::present(Result<desk::Forecast> forecast) {
    setWhyNot(m_again, {});
    m_summary->setText(forecast ? forecast->summary() : tr("There is no forecast."));
    m_basis->setText(
        forecast ? tr("The next business date, by the balances of %1. Money that arrives in the run is not counted on.")
                       .arg(shortTime(m_session.now(), m_session).toLower())
                 : QString());
    m_accountTable->setPlaceholder(forecast ? tr("No account looks short") : QString());
    m_paymentTable->setPlaceholder(forecast ? tr("Nothing is due") : QString());
    desk::Forecast shown = forecast ? std::move(*forecast) : desk::Forecast{.danger = forecast.error().message};
    sayRemarks(*m_remarks, shown);
    m_accounts->setRows(std::move(shown.shortAccounts));
    m_payments->setRows(std::move(shown.payments));
}

} // namespace redrive::ui
