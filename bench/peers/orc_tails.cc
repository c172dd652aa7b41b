// orc-tails TABLE THREADS
// Reads each file's tail with the ORC C++ library. Prints the milliseconds taken, without listing, and the
// stripes found.
#include <chrono>
#include <filesystem>
#include <iostream>
#include <orc/OrcFile.hh>
#include <string>
#include <vector>

int main(int argc, char **argv)
{
    if (argc != 3) {
        std::cerr << "usage: orc-tails TABLE THREADS\n";
        return 2;
    }
    std::vector<std::string> paths;
    for (const auto &entry : std::filesystem::recursive_directory_iterator(argv[1]))
        if (entry.is_regular_file())
            paths.push_back(entry.path());

    const auto start = std::chrono::steady_clock::now();
    uint64_t stripes = 0;
#pragma omp parallel for num_threads(std::stoi(argv[2])) schedule(dynamic, 32) reduction(+ : stripes)
    for (size_t i = 0; i < paths.size(); i++)
        stripes +=
            orc::createReader(orc::readLocalFile(paths[i]), orc::ReaderOptions())->getNumberOfStripes();
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    std::cout << taken.count() << ' ' << stripes << '\n';
    return 0;
}
