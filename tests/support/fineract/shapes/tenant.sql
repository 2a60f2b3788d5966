CREATE TABLE m_appuser (id BIGINT PRIMARY KEY, username VARCHAR(100) NOT NULL, password VARCHAR(255));
CREATE TABLE m_client (id BIGINT PRIMARY KEY, display_name VARCHAR(160));
CREATE TABLE m_savings_account (id BIGINT PRIMARY KEY, client_id BIGINT, currency_code VARCHAR(3));
CREATE TABLE m_loan (id BIGINT PRIMARY KEY, client_id BIGINT, currency_code VARCHAR(3));
CREATE TABLE m_portfolio_command_source (
    id BIGINT PRIMARY KEY, action_name VARCHAR(50) NOT NULL, entity_name VARCHAR(50) NOT NULL,
    status SMALLINT NOT NULL, idempotency_key VARCHAR(63) NOT NULL, api_get_url VARCHAR(100) NOT NULL,
    command_as_json TEXT NOT NULL, result TEXT, result_status_code INT,
    resource_id BIGINT, client_id BIGINT, loan_id BIGINT, savings_account_id BIGINT,
    maker_id BIGINT NOT NULL, checker_id BIGINT, made_on_date_utc {UTC} NOT NULL, checked_on_date_utc {UTC},
    UNIQUE (action_name, entity_name, idempotency_key));
CREATE INDEX commands_by_status ON m_portfolio_command_source (status);
INSERT INTO m_appuser VALUES (1, 'operator', 'x'), (2, 'gateway', 'x');
INSERT INTO m_client VALUES (1, 'Zoë Obi');
INSERT INTO m_savings_account VALUES (1, 1, 'KES');
INSERT INTO m_loan VALUES (1, 1, 'USD')
