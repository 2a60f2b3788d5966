#include "core/engine/sample/Customers.h"

namespace redrive::engine::sample {

using namespace std::chrono_literals;

namespace {

constexpr auto MobileApi = "mobile-api";
constexpr auto AgentNetwork = "agent-network";
constexpr auto BranchTeller = "branch-teller";

constexpr std::array FirstNames{"Ada",     "Adebayo", "Aisha",  "Amara",   "Babatunde", "Bisi",   "Blessing", "Chidi",
                                "Chioma",  "Daniel",  "Efe",    "Emeka",   "Esther",    "Fatima", "Femi",     "Folake",
                                "Grace",   "Habiba",  "Halima", "Hassan",  "Idris",     "Ifeoma", "Jide",     "Joy",
                                "Kelechi", "Kemi",    "Kwame",  "Ladi",    "Maryam",    "Musa",   "Ngozi",    "Nkechi",
                                "Obinna",  "Osagie",  "Peter",  "Rukayat", "Samuel",    "Segun",  "Sékou",    "Tamuno",
                                "Tunde",   "Uche",    "Umar",   "Yetunde", "Yusuf",     "Zainab", "Zoë"};
constexpr std::array LastNames{
    "Abubakar", "Adeleke",  "Adeyemi",  "Afolabi", "Akande",   "Akpan",   "Aliyu",   "Anyanwu", "Bakare",
    "Balogun",  "Bassey",   "Bello",    "Briggs",  "Chukwu",   "Danjuma", "Diallo",  "Ekwueme", "Etim",
    "Eze",      "Garba",    "Ibrahim",  "Idowu",   "Igwe",     "Lawal",   "Mensah",  "N'Diaye", "Nwachukwu",
    "Nwosu",    "Obi",      "Ogunleye", "Ojo",     "Okafor",   "Okeke",   "Okonkwo", "Oladipo", "Omoregie",
    "Onuoha",   "Oyelaran", "Salami",   "Sani",    "Suleiman", "Traoré",  "Udo"};
constexpr std::array Towns{"Ikeja",  "Surulere", "Yaba",    "Kano",    "Enugu",
                           "Ibadan", "Jos",      "Onitsha", "Calabar", "Abeokuta"};
constexpr std::array Trades{"Market Women", "Growers", "Tailors", "Riders", "Fishers", "Traders"};
constexpr std::array Purposes{"Rent",        "School fees",      "Stock purchase",   "Family support",
                              "Farm inputs", "Supplier invoice", "Cooperative dues", "Medical bill"};

RawJson money(qint64 cents) {
    return {QByteArray::number(cents / 100) + '.' + QByteArray::number(100 + cents % 100).sliced(1)};
}

QByteArray dated(JsonObject body, const char* field, QDate date) {
    return body.add(field, isoText(date)).add("dateFormat", "yyyy-MM-dd").add("locale", "en").text();
}

} // namespace

Customers::Customers(Simulation& simulation) : m_simulation(simulation) {
    for (const char* channel : {MobileApi, AgentNetwork, BranchTeller})
        simulation.addUser(channel, Role::Maker);
    for (const char* desk : {BackOffice, NightShift})
        simulation.addUser(desk, Role::Operator);
}

QString Customers::anyChannel() {
    const qint64 roll = m_simulation.below(100);
    return roll < 55 ? MobileApi : roll < 85 ? AgentNetwork : BranchTeller;
}

qint64 Customers::usualCents(const Account& account) {
    const qint64 size = (5 + m_simulation.below(60)) * (1 + m_simulation.below(8));
    return account.naira ? size * 50'000 : size * 100 + 25 * m_simulation.below(4);
}

void Customers::doOrdinaryBusiness() {
    const qint64 roll = m_simulation.below(1000);
    if (m_active.empty() || roll < 90)
        return applyPersistently(application(m_simulation.businessDate()));
    if (roll < 94)
        return formGroup();
    if (const std::optional<Message> payment = roll < 160 ? transfer(20) : std::nullopt)
        return sendForApproval(*payment, [] {});
    const size_t index = m_simulation.below(qint64(m_active.size()));
    Account& account = m_active[index];
    const qint64 cents = usualCents(account);
    if (roll < 520 || cents > account.cents)
        return deposit(index, cents);
    account.cents -= cents;
    m_simulation.send(transaction(u"WITHDRAWAL", account, cents, m_simulation.businessDate()));
}

void Customers::makeAMistake() {
    const qint64 roll = m_simulation.below(100);
    if (m_active.empty())
        return doOrdinaryBusiness();
    if (roll < 25)
        m_simulation.send(application(m_simulation.businessDate(), 1 + m_simulation.below(m_applications)));
    else if (roll < 40 && !m_neverApproved.empty()) {
        const Account& account = m_simulation.anyOf(m_neverApproved);
        m_simulation.send(transaction(u"DEPOSIT", account, usualCents(account), m_simulation.businessDate()));
    } else
        overdraw();
}

void Customers::overdraw() {
    const size_t index = m_simulation.below(qint64(m_active.size()));
    const qint64 shortfall = usualCents(m_active[index]);
    const qint64 cents = m_active[index].cents + shortfall;
    const auto withdraw = [this, index, cents] {
        // Incoming transfers are not counted in `cents`, so this may succeed after all.
        Account& account = m_active[index];
        if (m_simulation.send(transaction(u"WITHDRAWAL", account, cents, m_simulation.businessDate())).isObject())
            account.cents = std::max<qint64>(0, account.cents - cents);
    };
    withdraw();
    // Some top up and ask again under a new key, which leaves a look-alike.
    if (m_simulation.chance(0.06)) {
        m_simulation.later(5min, 30min, [this, index, shortfall] { deposit(index, shortfall); });
        m_simulation.later(40min, 2h, withdraw);
    }
}

void Customers::leaveForAChecker() {
    if (const std::optional<Message> twin = std::exchange(m_sentTwice, std::nullopt)) {
        m_simulation.send(m_simulation.message(twin->maker, twin->type->action, twin->type->entity, 0, twin->body));
    } else if (m_leftForChecker < m_neverApproved.size() && m_simulation.chance(0.25)) {
        m_simulation.send(
            accountStep(u"APPROVE", m_neverApproved.rbegin()[qint64(m_leftForChecker++)], "approvedOnDate"));
    } else {
        const bool twice = m_simulation.chance(0.03);
        const std::optional<Message> payment = transfer(twice ? 60 : 30);
        if (!payment)
            return doOrdinaryBusiness();
        m_simulation.send(*payment);
        if (twice)
            m_sentTwice = payment;
    }
}

Message Customers::application(QDate date) {
    return application(date, ++m_applications);
}

/// The serial alone decides who it is, so that a second application names the same person.
Message Customers::application(QDate date, qint64 serial) {
    JsonObject body;
    body.add("officeId", 1).add("legalFormId", 1);
    body.add("firstname", FirstNames.at(serial * 29 % FirstNames.size()));
    body.add("lastname", LastNames.at(serial * 17 % LastNames.size()));
    body.add("externalId", "EXT-" + QByteArray::number(100'000 + serial));
    body.add("mobileNo", "+234700" + QByteArray::number(1'000'000 + serial * 7919 % 9'000'000)).add("active", true);
    return m_simulation.message(anyChannel(), u"CREATE", u"CLIENT", 0, dated(body, "activationDate", date));
}

void Customers::applyPersistently(const Message& application) {
    const QDate businessDate = m_simulation.businessDate();
    const std::optional<qint64> client = m_simulation.send(application)["clientId"].integer();
    if (client && (*client < 20 || m_simulation.chance(0.7)))
        m_simulation.later(1min, 20min, [this, client] { applyForAccount(*client); });
    else if (!client && Json::parseOrMissing(application.body)["activationDate"].text() > isoText(businessDate))
        m_simulation.later(30min, 3h, [this, application] { applyPersistently(application); });
}

void Customers::applyForAccount(qint64 clientId) {
    Account account{.clientId = clientId, .naira = m_simulation.chance(0.65)};
    const JsonObject body = JsonObject().add("clientId", clientId).add("productId", account.naira ? 2 : 1);
    account.id =
        m_simulation
            .send(m_simulation.message(anyChannel(), u"CREATE", u"SAVINGSACCOUNT", 0,
                                       dated(body, "submittedOnDate", m_simulation.businessDate())))["savingsId"]
            .integer()
            .value();
    if (m_simulation.chance(0.08))
        return m_neverApproved.push_back(account);
    const auto activate = [this, account] {
        m_simulation.send(accountStep(u"ACTIVATE", account, "activatedOnDate"));
        m_active.push_back(account);
        m_simulation.later(1min, 1h,
                           [this, index = m_active.size() - 1] { deposit(index, 3 * usualCents(m_active[index])); });
    };
    m_simulation.later(5min, 1h, [this, account, activate] {
        sendForApproval(accountStep(u"APPROVE", account, "approvedOnDate"),
                        [this, activate] { m_simulation.later(1min, 10min, activate); });
    });
}

void Customers::sendForApproval(const Message& message, const std::function<void()>& whenApproved) {
    const std::optional<qint64> held = m_simulation.send(message)["commandId"].integer();
    if (!held)
        return;
    m_simulation.later(2min, 40min, [this, held, whenApproved] {
        const Decision decision = m_simulation.chance(0.03) ? Decision::Reject : Decision::Approve;
        if (m_simulation.decide(*held, decision, m_simulation.chance(0.8) ? BackOffice : NightShift))
            whenApproved();
    });
}

Message Customers::accountStep(QStringView action, const Account& account, const char* dateField) {
    return m_simulation.message(BranchTeller, action, u"SAVINGSACCOUNT", account.id,
                                dated({}, dateField, m_simulation.businessDate()));
}

Message Customers::transaction(QStringView action, const Account& account, qint64 cents, QDate date) {
    const JsonObject body = JsonObject().add("transactionAmount", money(cents)).add("paymentTypeId", 1);
    return m_simulation.message(anyChannel(), action, u"SAVINGSACCOUNT", account.id,
                                dated(body, "transactionDate", date));
}

void Customers::deposit(size_t account, qint64 cents) {
    m_active[account].cents += cents;
    m_simulation.send(transaction(u"DEPOSIT", m_active[account], cents, m_simulation.businessDate()));
}

void Customers::depositOn(QDate date) {
    const Account account = m_active.empty() ? Account{.id = 1} : m_simulation.anyOf(m_active);
    m_simulation.send(transaction(u"DEPOSIT", account, usualCents(account), date));
}

std::optional<Message> Customers::transfer(int percentOfBalance) {
    for (int tries = 0; tries < 20 && !m_active.empty(); ++tries) {
        Account& from = m_simulation.anyOf(m_active);
        const Account& to = m_simulation.anyOf(m_active);
        const qint64 step = from.naira ? 10'000 : 100;
        const qint64 cents = from.cents * percentOfBalance / 100 / step * step;
        if (from.id == to.id || from.naira != to.naira || cents == 0)
            continue;
        from.cents -= cents;
        JsonObject body;
        for (const auto& [side, account] : {std::pair{QByteArray("from"), from}, {"to", to}}) {
            body.add(side + "OfficeId", 1).add(side + "ClientId", account.clientId);
            body.add(side + "AccountType", 2).add(side + "AccountId", account.id);
        }
        body.add("transferAmount", money(cents)).add("transferDescription", m_simulation.anyOf(Purposes));
        return m_simulation.message(anyChannel(), u"CREATE", u"ACCOUNTTRANSFER", 0,
                                    dated(body, "transferDate", m_simulation.businessDate()));
    }
    return std::nullopt;
}

void Customers::formGroup() {
    const bool centre = ++m_groups % 5 == 0;
    const QString town = m_simulation.anyOf(Towns);
    const QString name =
        town + ' ' + (centre ? "Centre" : m_simulation.anyOf(Trades)) + ' ' + QString::number(m_groups);
    const JsonObject body = JsonObject().add("officeId", 1).add("name", name).add("active", true);
    m_simulation.send(m_simulation.message(AgentNetwork, u"CREATE", centre ? u"CENTER" : u"GROUP", 0,
                                           dated(body, "activationDate", m_simulation.businessDate())));
}

} // namespace redrive::engine::sample
