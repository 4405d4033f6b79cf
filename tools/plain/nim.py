"""The plain solution to Nim: what a good student hands in, with no tuning."""

import random
import time


class Nim:
    def __init__(self, initial=[1, 3, 5, 7]):
        self.piles, self.player, self.winner = list(initial), 0, None

    @classmethod
    def available_actions(cls, piles):
        return {(i, j) for i, pile in enumerate(piles) for j in range(1, pile + 1)}

    @classmethod
    def other_player(cls, player):
        return 1 - player

    def switch_player(self):
        self.player = Nim.other_player(self.player)

    def move(self, action):
        pile, count = action
        if self.winner is not None:
            raise Exception("Game already won")
        if not 0 <= pile < len(self.piles):
            raise Exception("Invalid pile")
        if not 1 <= count <= self.piles[pile]:
            raise Exception("Invalid number of objects")
        self.piles[pile] -= count
        self.switch_player()
        if all(pile == 0 for pile in self.piles):
            self.winner = self.player


class NimAI:
    def __init__(self, alpha=0.5, epsilon=0.1):
        self.q, self.alpha, self.epsilon = {}, alpha, epsilon

    def update(self, old_state, action, new_state, reward):
        old_q = self.get_q_value(old_state, action)
        self.update_q_value(old_state, action, old_q, reward, self.best_future_reward(new_state))

    def get_q_value(self, state, action):
        return self.q.get((tuple(state), action), 0)

    def update_q_value(self, state, action, old_q, reward, future_rewards):
        self.q[tuple(state), action] = old_q + self.alpha * (reward + future_rewards - old_q)

    def best_future_reward(self, state):
        actions = Nim.available_actions(state)
        return max((self.get_q_value(state, action) for action in actions), default=0)

    def choose_action(self, state, epsilon=True):
        actions = list(Nim.available_actions(state))
        if epsilon and random.random() < self.epsilon:
            return random.choice(actions)
        return max(actions, key=lambda action: self.get_q_value(state, action))


def train(n):
    ai = NimAI()
    for i in range(n):
        print(f"Playing training game {i + 1}")
        game, last = Nim(), {}
        while game.winner is None:
            state = game.piles.copy()
            action = ai.choose_action(game.piles)
            last[game.player] = state, action
            game.move(action)
            new_state = game.piles.copy()
            if game.winner is not None:
                ai.update(state, action, new_state, -1)
                ai.update(*last[game.player], new_state, 1)
            elif game.player in last:
                ai.update(*last[game.player], new_state, 0)
    print("Done training")
    return ai


def play(ai, human_player=None):
    if human_player is None:
        human_player = random.randint(0, 1)
    game = Nim()
    while game.winner is None:
        print("\nPiles:")
        for i, pile in enumerate(game.piles):
            print(f"Pile {i}: {pile}")
        print()
        time.sleep(1)
        if game.player == human_player:
            print("Your Turn")
            while True:
                action = int(input("Choose Pile: ")), int(input("Choose Count: "))
                if action in Nim.available_actions(game.piles):
                    break
                print("Invalid move, try again.")
        else:
            print("AI's Turn")
            action = ai.choose_action(game.piles, epsilon=False)
            print(f"AI chose to take {action[1]} from pile {action[0]}.")
        game.move(action)
    print("\nGAME OVER")
    print("Winner is", "Human" if game.winner == human_player else "AI")
